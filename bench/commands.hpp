#pragma once

#include <limits>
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
  WorkloadArguments workload;
  std::string table;
  bool json = false;
  Cache cache = Cache::cold;
  double budget_seconds = std::numeric_limits<double>::infinity();
  bool retune = false;
  std::string variant;
  std::vector<std::string> benchmark_flags;
};

Exit devices(const Arguments& arguments);
Exit inspect(const Arguments& arguments);
Exit tune(const Arguments& arguments);
Exit lookup(const Arguments& arguments);
Exit bench(const Arguments& arguments);

}  // namespace kerf::bench
