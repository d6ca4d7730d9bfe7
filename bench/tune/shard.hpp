#pragma once

#include <string>

#include "bench/workload.hpp"

namespace kerf::bench {

struct Shard {
  int index = 0;
  int count = 1;

  /// From "1/4" or, if that is empty, from Slurm's array index and, with `counts_tasks`, its task.
  static Shard from(const std::string& text, bool counts_tasks);

  [[nodiscard]] std::string text() const {
    return std::to_string(index) + "/" + std::to_string(count);
  }

  /// Its share of the problems. Every shard works that out alike, from the workload alone.
  [[nodiscard]] Workload share_of(Workload workload) const;
};

/// Seconds until shortly before Slurm ends the job; infinity if it does not say.
double seconds_left_in_job();

}  // namespace kerf::bench
