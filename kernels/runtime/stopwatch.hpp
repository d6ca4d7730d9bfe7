#pragma once

#include <memory>

#include "kernels/runtime/queue.hpp"

namespace kerf {

/// Times the work queued between `start` and `stop` on the device's own clock.
class Stopwatch {
 public:
  explicit Stopwatch(const Queue& queue);
  ~Stopwatch();

  void start();
  void stop();

  /// Asked right after `stop`: whether the device may have idled between the two marks,
  /// waiting for the host to queue the work.
  [[nodiscard]] bool may_include_launch() const;

  /// Waits for the work.
  [[nodiscard]] double microseconds() const;

 private:
  struct Marks;
  std::unique_ptr<Marks> marks_;
};

}  // namespace kerf
