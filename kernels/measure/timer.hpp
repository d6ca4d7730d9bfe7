#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/runtime/stopwatch.hpp"
#include "tuner/statistics.hpp"

namespace kerf {

enum class Cache { cold, warm };

std::string to_text(Cache cache);

/// Times single runs on the device, without the host's share of the launch.
class Timer {
 public:
  using Run = std::function<void()>;

  Timer(const Queue& queue, Cache cache);

  double sample_us(const Run& run);

  /// `rounds` samples of each run, taken in turn so that drift hits all alike.
  std::vector<Samples> interleave(const std::vector<Run>& runs, int rounds);

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] Cache cache() const { return cache_; }

 private:
  Queue queue_;
  Cache cache_;
  Buffer zeros_;
  Stopwatch stopwatch_;
};

}  // namespace kerf
