#pragma once

#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "bench/workload.hpp"
#include "kernels/measure/timer.hpp"

namespace kerf::bench {

enum Exit {
  done = 0,
  finding = 1,
  bad_input = 2,
  stopped_early = 75,
};

/// Each command reads those that it documents.
struct Arguments {
  std::vector<std::string> words;  ///< The whole command line, but for the program.
  WorkloadArguments workload;
  std::string table;
  bool json = false;
  Cache cache = Cache::cold;
  double budget_seconds = HUGE_VAL;
  std::optional<double> trial_limit_seconds;
  std::string shard;
  std::string launcher;
  std::vector<std::string> worker;  ///< What a supervisor tells the ranks that it launches.
  std::vector<std::string> files;
  std::vector<std::string> excluded;
  bool retune = false;
  std::string variant;
  std::vector<std::string> benchmark_flags;
};

int devices(const Arguments& arguments);
int inspect(const Arguments& arguments);
int tune(const Arguments& arguments);
int status(const Arguments& arguments);
int merge(const Arguments& arguments);
int lookup(const Arguments& arguments);
int bench(const Arguments& arguments);
int check(const Arguments& arguments);

/// The whole program.
int run_command_line(int count, char** words);

/// Turns an exception into a message and an exit status.
int reporting_errors(const std::function<int()>& work);

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace kerf::bench
