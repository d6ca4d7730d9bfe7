#pragma once

#include "kernels/task.hpp"

// What a plan does about a problem that its table lacks.
namespace kerf {

struct SelfTuning {
  /// For screening candidates; the baseline and the final race come on top. 0: do not tune.
  double seconds = 0;
  /// A table to add the winner to. Several processes may name the same.
  std::filesystem::path save_to;
};

/// A table of the task's winner alone, found on scratch operands in this process. Nothing if
/// there is no time, if the device has no room for them, or if no candidate passed.
std::optional<Table> tune_now(const Task& task, const Table& known, const Queue& queue,
                              const SelfTuning& tuning);

/// The file that KERF_MISSES names, if any.
std::optional<std::filesystem::path> misses_file();

/// Adds the inline problem to that file, unless this process has already.
void record_miss(const std::string& workload);

}  // namespace kerf
