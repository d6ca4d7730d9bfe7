// The supervisor. It starts neither Kokkos nor MPI, only workers, until the work is done: Kokkos
// aborts on a device fault, and a rank that is restarted cannot rejoin its job.

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <set>

#include "bench/child.hpp"
#include "bench/tune/summary.hpp"
#include "kernels/crew.hpp"
#include "tuner/journal.hpp"

namespace kerf::bench {
namespace {

constexpr int most_deaths_outside_trials = 2;

Death death_of(const Ending& ending) {
  if (ending.signal == 0) return {fmt::format("the worker ended with status {}", ending.status)};
  const std::set<int> own_doing{SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL};
  return {fmt::format("the worker was ended by a signal: {}", strsignal(ending.signal)),
          own_doing.contains(ending.signal)};
}

Ending run_worker(const Job& job, const Workload& workload, int ranks) {
  if (ranks == 0) return run_child([&] { return work_alone(job, workload); }, false);
  const double seconds = std::min(job.budget_seconds - seconds_since(job.start), 1e9);
  return run_on_ranks(
      job.arguments, ranks,
      {"--worker", job.name, std::to_string(ranks), job.shard.text(), std::to_string(seconds)});
}

int supervise(Job job, const Workload& workload, int ranks) {
  for (int unexplained = 0;;) {
    job.name = job.run + "-" + unique_name();
    const Ending ending = run_worker(job, workload, ranks);
    const bool was_stopped = is_stop_requested();
    if (!was_stopped && Journal::record_in(job.journal_file(), death_of(ending)) &&
        ending.status != bad_input) {
      unexplained = 0;
      continue;
    }
    const std::set<int> orderly{done, finding, bad_input, stopped_early};
    if (ending.signal == 0 && orderly.contains(ending.status)) return ending.status;
    if (was_stopped) return stopped_early;
    fmt::print(stderr, "kerf: outside any trial, {}\n", death_of(ending).cause);
    if (++unexplained == most_deaths_outside_trials) return finding;
  }
}

}  // namespace

int tune(const Arguments& arguments) {
  const Clock::time_point start = Clock::now();
  catch_stop_signals();
  if (const auto& words = arguments.worker; !words.empty()) {
    const std::string& name = words.at(0);
    return work_in_crew({arguments, Shard::from(words.at(2), false), name.substr(0, name.find('-')),
                         name, std::stod(words.at(3)), true},
                        std::stoi(words.at(1)));
  }
  Workload workload = without_repeats(read_workload(arguments.workload));
  if (std::filesystem::exists(arguments.table)) Table::load(arguments.table);
  const auto rank_counts = [&] {
    std::set<int> counts;
    for (const Item& item : workload) counts.insert(item.task->ranks());
    return counts;
  };
  const bool is_a_rank =
      *rank_counts().rbegin() > 0 && Crew::is_launched() && arguments.launcher.empty();
  const std::string run = unique_name();
  const Job job{arguments,
                Shard::from(arguments.shard, !is_a_rank),
                run,
                run,
                std::min(arguments.budget_seconds, seconds_left_in_job()),
                !is_a_rank,
                start};
  if (is_a_rank) return work_in_crew(job, 0);
  // Unlike a budget, the job's end does not wait for a long trial.
  if (const double left = seconds_left_in_job(); left < 1e9)
    alarm(static_cast<unsigned>(std::max(left, 1.0)));

  workload = job.shard.share_of(std::move(workload));
  int status = done;
  for (const int ranks : rank_counts()) {
    const int own = is_stop_requested() ? stopped_early : supervise(job, workload, ranks);
    if (own == bad_input) return own;
    status = std::max(status, own);
  }
  conclude(job, workload, status);
  return status;
}

}  // namespace kerf::bench
