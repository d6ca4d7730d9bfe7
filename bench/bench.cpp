// Google Benchmark as a reporter over kerf's timer. Each iteration is one interleaved race of
// the plan against the baseline, and reports the plan's median.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/child.hpp"
#include "kernels/crew.hpp"
#include "kernels/measure/cooling.hpp"
#include "kernels/measure/device_evaluator.hpp"
#include "kernels/measure/roofline.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/error.hpp"
#include "tuner/search.hpp"

namespace kerf::bench {
namespace {

class Benchmarks {
 public:
  Benchmarks(const Arguments& arguments, const Table& table)
      : arguments_(arguments), table_(table), timer_(queue_, arguments.cache), roofline_(timer_) {}

  void add(const Item& item) {
    const auto body = [this, &item](benchmark::State& state) { measure(state, item); };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what it registers
    benchmark::RegisterBenchmark(item.task->text().c_str(), body)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }

  [[nodiscard]] bool found_fault() const { return found_fault_; }

 private:
  [[nodiscard]] Table table_without(const Task& task) const {
    const Entry* own = table_.find(task.key(), queue_.device().model);
    Table others;
    for (const Entry& entry : table_.entries()) {
      if (&entry != own) others.put(entry);
    }
    return others;
  }

  /// What to time, and the word for how it was found.
  std::optional<std::pair<Candidate, std::string>> subject(const Task& task) const {
    if (arguments_.variant.empty()) {
      const Choice choice = arguments_.as_unseen ? task.choose(table_without(task), queue_)
                                                 : task.choose(table_, queue_);
      return {{choice.candidate, std::string(to_text(choice.match))}};
    }
    if (const Entry* entry = table_.find(task.key(), queue_.device().model)) {
      for (const VariantBest& best : entry->best_of_variant) {
        if (best.candidate.variant == arguments_.variant) return {{best.candidate, "asked"}};
      }
    }
    return std::nullopt;
  }

  /// Keeps one problem's operands at a time, for its repetitions.
  DeviceEvaluator& evaluator_for(const Task& task) {
    if (current_ != &task) evaluator_.emplace(task, timer_);
    current_ = &task;
    return *evaluator_;
  }

  /// Keeps the lowest clock, and whether the power limit was ever met.
  void note_clock(benchmark::State& state) const {
    const Provenance facts = telemetry(queue_.device());
    if (!queue_.device().is_gpu || !facts.contains("core_clock_mhz")) return;
    const double clock = noted_number(facts, "core_clock_mhz");
    double& lowest = state.counters.try_emplace("clock_mhz", clock).first->second.value;
    lowest = std::min(lowest, clock);
    double& capped = state.counters["power_capped"].value;
    if (is_power_capped(facts)) capped = 1;
  }

  void measure(benchmark::State& state, const Item& item) {
    const Task& task = *item.task;
    const auto chosen = subject(task);
    if (!chosen) return state.SkipWithError("the table has no config of that variant");
    std::vector<Candidate> runners = task.baselines(queue_);
    const std::size_t baselines = runners.size();
    const std::size_t own =
        std::find(runners.begin(), runners.end(), chosen->first) - runners.begin();
    if (own == baselines) runners.push_back(chosen->first);

    const double floor_us = roofline_.floor_us(task);
    DeviceEvaluator& evaluator = evaluator_for(task);
    cooling_.before_problem(floor_us);
    note_clock(state);
    const std::vector<Trial> trials = evaluator.race(runners, rounds_to_confirm(floor_us));
    note_clock(state);
    if (trials[own].status != Status::ok) {
      found_fault_ = true;
      return state.SkipWithError((to_text(runners[own]) + ": " + trials[own].error).c_str());
    }
    const Samples& samples = trials[own].samples_us;
    while (state.KeepRunning()) state.SetIterationTime(median(samples) * 1e-6);
    double baseline_us = HUGE_VAL;
    for (std::size_t i = 0; i < baselines; ++i) {
      if (trials[i].status != Status::ok || median(trials[i].samples_us) >= baseline_us) continue;
      state.counters["baseline_us"] = baseline_us = median(trials[i].samples_us);
      state.counters["speedup"] = paired_speedup(samples, trials[i].samples_us);
    }
    state.counters["samples"] = static_cast<double>(samples.size());
    state.counters["deviation_us"] = Norm(samples).deviation;
    state.counters["floor_us"] = floor_us;
    state.SetLabel(chosen->second + " " + to_text(chosen->first));
  }

  const Arguments& arguments_;
  const Table& table_;
  Queue queue_;
  Timer timer_;
  Roofline roofline_;
  Cooling cooling_{[this] { return telemetry(queue_.device()); }};
  const Task* current_ = nullptr;
  std::optional<DeviceEvaluator> evaluator_;
  bool found_fault_ = false;
};

std::string efforts_behind(const Workload& workload, const Table& table,
                           const DeviceModel& device) {
  std::set<std::string> efforts;
  for (const Item& item : workload) {
    if (const Entry* entry = table.find(item.task->key(), device))
      efforts.insert(noted(*entry, "effort"));
  }
  return efforts.empty() ? "untuned" : fmt::format("{}", fmt::join(efforts, ", "));
}

}  // namespace

int bench(const Arguments& arguments) {
  // The library keeps pointers into these.
  std::vector<std::string> words{"kerf bench"};
  if (arguments.json) words.emplace_back("--benchmark_format=json");
  words.insert(words.end(), arguments.benchmark_flags.begin(), arguments.benchmark_flags.end());
  std::vector<char*> pointers = argument_vector(words);
  auto count = static_cast<int>(words.size());
  // For a bad value the library would print its help and exit with 0.
  benchmark::Initialize(&count, pointers.data(),
                        [] { throw InputError("a --benchmark_ flag has a bad value"); });
  if (count > 1) throw InputError(fmt::format("unknown flag {}", pointers[1]));

  const Table table = arguments.table.empty() ? standard_table() : Table::load(arguments.table);
  Workload workload = without_repeats(read_workload(arguments.workload));
  int ranks = 0;
  for (const Item& item : workload) ranks = std::max(ranks, item.task->ranks());
  if (ranks > 0 && arguments.worker.empty() &&
      (!Crew::is_launched() || !arguments.launcher.empty())) {
    const Ending ending = run_on_ranks(arguments, ranks, {"--worker", "bench"});
    return ending.signal == 0 ? ending.status : finding;
  }
  const Session session;
  const Queue queue;
  std::optional<Crew> crew;
  if (ranks > 0) {
    if (crew.emplace(queue).follow()) return done;
    workload = without_repeats(read_workload(arguments.workload));
  }
  for (const Item& item : workload) {
    require_ranks(item);
    require_memory(item, queue);
    if (!arguments.variant.empty() && !item.task->variants().contains(arguments.variant)) {
      throw InputError(fmt::format("{}: has no variant '{}'", item.origin, arguments.variant));
    }
  }

  Benchmarks benchmarks(arguments, table);
  for (const Item& item : workload) benchmarks.add(item);
  benchmark::AddCustomContext("device", queue.device().model.name);
  benchmark::AddCustomContext("uuid", queue.device().uuid);
  benchmark::AddCustomContext("effort", efforts_behind(workload, table, queue.device().model));
  benchmark::AddCustomContext("cache", to_text(arguments.cache));
  benchmark::AddCustomContext("compiler", kernel_compiler());
  benchmark::AddCustomContext("kokkos", kokkos_version());
  for (const auto& [name, value] : telemetry(queue.device())) {
    benchmark::AddCustomContext(name, to_text(value));
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) throw InputError("the filter matches no problem");
  benchmark::Shutdown();
  return benchmarks.found_fault() ? finding : done;
}

}  // namespace kerf::bench
