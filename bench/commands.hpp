#pragma once

#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "bench/workload.hpp"
#include "kernels/measure/timer.hpp"
#include "tuner/exploration.hpp"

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
  Effort effort;
  std::optional<std::size_t> samples;
  bool measures_energy = false;
  int seeds = 15;
  std::string variant;
  bool as_unseen = false;
  double threshold_percent = 3;
  std::string format = "text";
  /// What an imported file does not say of itself.
  std::string device, source, date;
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
int replay(const Arguments& arguments);
int export_trials(const Arguments& arguments);
int import_results(const Arguments& arguments);
int compare(const Arguments& arguments);
int report(const Arguments& arguments);

/// Turns an exception into a message and an exit status.
int reporting_errors(const std::function<int()>& work);

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace kerf::bench
