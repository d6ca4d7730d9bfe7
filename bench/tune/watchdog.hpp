#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "bench/commands.hpp"

namespace kerf::bench {

/// Calls `bark` on a thread of its own when a time limit passes.
class Watchdog {
 public:
  explicit Watchdog(std::function<void(double limit_seconds)> bark)
      : bark_(std::move(bark)), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

  /// Infinity lifts the limit.
  void allow(double seconds) {
    const std::scoped_lock lock(mutex_);
    since_ = Clock::now();
    limit_seconds_ = seconds;
  }

 private:
  void watch(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
      wake_.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
      if (seconds_since(since_) > limit_seconds_) bark_(limit_seconds_);
    }
  }

  std::function<void(double)> bark_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Clock::time_point since_;
  double limit_seconds_ = HUGE_VAL;
  std::jthread thread_;
};

}  // namespace kerf::bench
