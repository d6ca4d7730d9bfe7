#pragma once

#include <map>
#include <string>

#include "kernels/measure/timer.hpp"
#include "kernels/task.hpp"

namespace kerf {

/// The device's ceilings, measured once, and the least time that they allow a task.
class Roofline {
 public:
  explicit Roofline(Timer& timer);

  /// An empty launch, plus the longer of moving the task's bytes and doing its arithmetic.
  double floor_us(const Task& task);

  /// Sets the entry's cost and floor, and notes the ceilings.
  void describe(const Task& task, Entry& entry);

  [[nodiscard]] double launch_us() const { return launch_us_; }
  /// Counts bytes read and bytes written.
  [[nodiscard]] double copy_bytes_per_us() const { return copy_bytes_per_us_; }

 private:
  /// 0 if arithmetic cannot be the limit.
  double flops_per_us(const Task& task);

  Timer& timer_;
  double launch_us_;
  double copy_bytes_per_us_;
  std::map<std::string, double> flops_per_us_;
};

}  // namespace kerf
