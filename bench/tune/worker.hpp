#pragma once

#include "bench/commands.hpp"
#include "bench/tune/shard.hpp"

namespace kerf::bench {

/// A worker's exit status once it has journaled why it cannot go on. Another may.
inline constexpr int worker_died = 70;

/// One process's part in a `kerf tune`.
struct Job {
  const Arguments& arguments;
  Shard shard;
  std::string run;   ///< Shared by the workers of one supervisor.
  std::string name;  ///< Of its journal. Starts with the run.
  double budget_seconds;
  bool is_watched;
  Clock::time_point start = Clock::now();

  [[nodiscard]] std::filesystem::path journal_file() const;
};

/// Tunes the problems that need no ranks.
int work_alone(const Job& job, const Workload& workload);

/// As one rank of a launch. With `only_ranks`, it tunes the problems for that many; otherwise all.
int work_in_crew(const Job& job, int only_ranks);

}  // namespace kerf::bench
