#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "bench/commands.hpp"
#include "bench/program/recipe.hpp"
#include "bench/text.hpp"
#include "kerf/config.hpp"
#include "kernels/own/tunable.hpp"
#include "tuner/error.hpp"

namespace kerf::bench {
namespace {

using Action = int (*)(const Arguments&);

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "kerf " KERF_VERSION " for " KERF_ARCHITECTURE);
    app_.require_subcommand(1);
    app_.footer(
        "A WORKLOAD is a CSV list, a Matrix Market file, a vendor library's log, a table, a JSON\n"
        "file that names a program to tune, or an inline problem such as\n"
        "  gemm:m=512,n=512,k=512,type=f64,trans_a=T,trans_b=N,batch=1\n"
        "Exit status: 0 done, 1 a finding, 2 bad input, 75 stopped early (run it again).");

    add_command("devices", "List the devices, and what this build holds", devices);

    add_workload(add_command("inspect", "Show the problems of a workload", inspect));

    CLI::App& tuning = add_command("tune", "Find each problem's fastest correct variant", tune);
    add_workload(tuning);
    add_cache(tuning);
    tuning.add_option("-o,--output", arguments_.table, "The table to create or add to")
        ->type_name("TABLE")
        ->required();
    add_time(tuning, "--budget", "Stop after this long: 90s, 20m, 2h", arguments_.budget_seconds);
    add_time(tuning, "--trial-limit", "End a candidate that takes longer",
             arguments_.trial_limit_seconds);
    tuning.add_option("--shard", arguments_.shard, "Tune one share; Slurm's index if unset")
        ->type_name("I/N");
    add_launcher(tuning);
    tuning.add_flag("--retune", arguments_.retune, "Measure again what the table already holds");
    add_effort(tuning);
    tuning.add_option("--samples", arguments_.samples, "Of each candidate; 1 to 3 if unset")
        ->check(CLI::Range(1, 1000));
    tuning.add_flag("--energy", arguments_.measures_energy, "Measure each winner's energy too");

    add_command("status", "Show the progress and the failures of tuning", status)
        .add_option("TABLE", arguments_.files, "Those being tuned in this folder, if none");

    CLI::App& merging = add_command("merge", "Join tables", merge);
    merging.add_option("TABLE", arguments_.files, "The tables")->required();
    merging.add_option("-o,--output", arguments_.table, "The table to create or add to")
        ->required();
    merging.add_option("--exclude", arguments_.excluded, "Hosts and device UUIDs to leave out")
        ->delimiter(',')
        ->allow_extra_args(false);

    CLI::App& checking =
        add_command("check", "Probe this device, or find slow ones among many", check);
    auto* records = checking.add_option("RECORDS", arguments_.files, "Files or folders to judge");
    checking.add_option("-o,--output", arguments_.table, "The folder for this device's record")
        ->excludes(records);

    CLI::App& looking = add_command("lookup", "Show what a plan would run on this device", lookup);
    looking.add_option("TABLE", arguments_.table, "The table")->required();
    add_workload(looking);
    looking.add_option("--device", arguments_.device, "Show what is stored for that model instead");

    CLI::App& timing = add_command("bench", "Time plans beside the vendor's plain call", bench);
    add_workload(timing);
    add_cache(timing);
    add_launcher(timing);
    auto* table = timing.add_option("--table", arguments_.table, "The table that plans consult");
    timing.add_option("--variant", arguments_.variant, "Time its best config, not the winner")
        ->needs(table);
    timing.add_flag("--unseen", arguments_.as_unseen,
                    "As if the table lacked each problem's entry");
    timing.footer("Google Benchmark's flags, --benchmark_NAME=VALUE, are passed on to it.");
    add_file_commands();
  }

  int run(int count, char** words) {
    arguments_.words.assign(words + 1, words + count);
    std::vector<std::string> own;  // In reverse, as CLI11 takes them.
    const bool is_bench = count > 1 && std::string_view(words[1]) == "bench";
    for (int i = 1; i < count; ++i) {
      if (is_bench && std::string_view(words[i]).starts_with("--benchmark_")) {
        arguments_.benchmark_flags.emplace_back(words[i]);
      } else {
        own.emplace(own.begin(), words[i]);
      }
    }
    try {
      app_.parse(own);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? done : bad_input;
    }
    return command_(arguments_);
  }

 private:
  /// Those that need no device.
  void add_file_commands() {
    CLI::App& comparing =
        add_command("compare", "Judge B against A; exit 1 on a regression", compare);
    comparing.add_option("FILES", arguments_.files, "A and B: tables, or JSON of kerf bench")
        ->required()
        ->expected(2);
    comparing
        .add_option("--threshold", arguments_.threshold_percent,
                    "The least change that counts; 3% if unset")
        ->transform([](const std::string& text) { return text.substr(0, text.find('%')); })
        ->check(CLI::Range(0.0, 1000.0).description(""))
        ->type_name("PERCENT");
    comparing.add_option("--format", arguments_.format, "Of the output")
        ->check(CLI::IsMember({"text", "markdown", "csv", "json"}));

    CLI::App& reporting = add_command("report", "Write a page that compares devices", report);
    reporting.add_option("TABLE", arguments_.files, "The tables")->required();
    reporting.add_option("-o,--output", arguments_.table, "The page")->type_name("PAGE.html");

    CLI::App& importing = add_command("import", "Make a table of others' results", import_results);
    importing
        .add_option("FILE", arguments_.files, "TunableOp CSV or Ginkgo JSON, or folders of that")
        ->required();
    importing.add_option("-o,--output", arguments_.table, "The table to create or add to")
        ->required();
    importing.add_option("--device", arguments_.device, "The device's name");
    importing.add_option("--source", arguments_.source,
                         "Who measured it; the file's name if unset");
    importing.add_option("--date", arguments_.date, "When it was measured");

    CLI::App& replaying = add_command("replay", "Search a Kernel Tuner cache, and count", replay);
    replaying.add_option("SPACE", arguments_.files, "The cache")->required()->expected(1);
    replaying
        .add_option("--seeds", arguments_.seeds, "Searches to take the median of; 15 if unset")
        ->check(CLI::Range(1, 10000));
    add_effort(replaying);

    CLI::App& exporting =
        add_command("export", "Print a table's trials as T4 results", export_trials);
    exporting.add_option("TABLE", arguments_.table, "The table")->required();
    add_workload(exporting)->required(false);
  }

  void add_effort(CLI::App& command) {
    Effort& effort = arguments_.effort;
    const auto set = [&](const std::string& name) {
      effort.strategy =
          static_cast<Strategy>(std::ranges::find(strategy_names, name) - strategy_names.begin());
    };
    command.add_option_function<std::string>("--strategy", set, "For large spaces; model if unset")
        ->check(
            CLI::IsMember(std::vector<std::string>(strategy_names.begin(), strategy_names.end())));
    command
        .add_option("--evaluations", effort.evaluations,
                    "For each space, rather than until it stalls")
        ->check(CLI::Range(1, 100000000).description(""));
    command.add_option("--seed", effort.seed, "Of the search");
  }

  CLI::App& add_command(const std::string& name, const std::string& purpose, Action command) {
    CLI::App& subcommand = *app_.add_subcommand(name, purpose);
    subcommand.add_flag("--json", arguments_.json, "Print JSON");
    subcommand.callback([this, command] { command_ = command; });
    return subcommand;
  }

  CLI::Option* add_workload(CLI::App& command) {
    command.add_option("--set", arguments_.workload.defaults, "For keys that a problem leaves out")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    return command.add_option("WORKLOAD", arguments_.workload.sources, "Files and inline problems")
        ->required();
  }

  template <class Seconds>
  static void add_time(CLI::App& command, const char* name, const char* purpose, Seconds& seconds) {
    const std::map<std::string, double> units{
        {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    command
        .add_option_function<double>(
            name, [&](double value) { seconds = value; }, purpose)
        ->transform(CLI::AsNumberWithUnit(units).description(""))
        ->check(CLI::NonNegativeNumber.description(""))
        ->type_name("TIME");
  }

  void add_launcher(CLI::App& command) {
    command
        .add_option("--launcher", arguments_.launcher, "Starts the ranks; mpirun -n RANKS if unset")
        ->type_name("COMMAND");
    command.add_option("--worker", arguments_.worker)->group("");
  }

  void add_cache(CLI::App& command) {
    const auto set = [this](const std::string& word) {
      arguments_.cache = word == "warm" ? Cache::warm : Cache::cold;
    };
    command
        .add_option_function<std::string>("--cache", set, "At each sample's start; cold if unset")
        ->check(CLI::IsMember({"cold", "warm"}));
  }

  CLI::App app_{"kerf finds the fastest correct kernel for a problem on this device.", "kerf"};
  Arguments arguments_;
  Action command_ = nullptr;
};

int fail(const std::exception& error, Exit status) {
  std::fputs(("kerf: " + printable(error.what()) + "\n").c_str(), stderr);
  return status;
}

}  // namespace

int reporting_errors(const std::function<int()>& work) {
  try {
    const int status = work();
    if (std::fflush(stdout) != 0) throw InputError("cannot write to standard output");
    return status;
  } catch (const DeviceFault& fault) {
    return fail(fault, finding);
  } catch (const std::exception& error) {
    return fail(error, bad_input);
  }
}

}  // namespace kerf::bench

int kerf::run_program(int count, char** words, const std::vector<Tunable>& tunables) {
  add_family(bench::program_family());
  for (const Tunable& tunable : tunables) add_family(own::family_of(tunable));
  return bench::reporting_errors([&] { return bench::CommandLine().run(count, words); });
}
