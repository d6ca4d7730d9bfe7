#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/runtime/stopwatch.hpp"
#include "tuner/statistics.hpp"

namespace kerf {

enum class Cache { cold, warm };

std::string to_text(Cache cache);

/// `rounds` samples of each of `count` runs, taken in turn so that drift hits all alike.
std::vector<Samples> interleave(std::size_t count, int rounds,
                                const std::function<double(std::size_t)>& sample_us);

/// Times single runs on the device, without the host's share of the launch.
class Timer {
 public:
  using Run = std::function<void()>;

  Timer(const Queue& queue, Cache cache);

  double sample_us(const Run& run);

  /// Queues what leaves the cache cold, or warm for that run.
  void set_cache(const Run& run);

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] Cache cache() const { return cache_; }

 private:
  double single_us(const Run& run);

  Queue queue_;
  Cache cache_;
  Buffer zeros_;
  Stopwatch stopwatch_;
};

}  // namespace kerf
