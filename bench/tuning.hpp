#pragma once

#include <chrono>
#include <filesystem>

#include "bench/commands.hpp"
#include "bench/progress.hpp"
#include "kernels/measure/roofline.hpp"
#include "tuner/journal.hpp"

namespace kerf::bench {

/// Tunes problems on one device, into one table.
class Tuning {
 public:
  using Clock = std::chrono::steady_clock;

  /// The budget counts from `start`. Winners go into `table`, and into its file.
  Tuning(const Arguments& arguments, Table& table, const Queue& queue, Clock::time_point start);

  Exit run(const std::vector<const Item*>& items);

 private:
  struct OutOfTime {};

  void tune_one(const Task& task, Progress& progress);
  void save();

  const Arguments& arguments_;
  Table& table_;
  Clock::time_point start_;
  Journal journal_;
  Timer timer_;
  Roofline roofline_;
  std::vector<Entry> unsaved_;
  Clock::time_point next_save_;
  bool has_measured_ = false;
  bool found_fault_ = false;
};

}  // namespace kerf::bench
