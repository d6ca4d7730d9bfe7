// Kokkos's host back ends have finished a kernel when its launch returns, so nothing waits here.

#include "kernels/runtime/queue.hpp"

#include <chrono>
#include <cstdlib>
#include <cstring>

#include "kernels/runtime/host.hpp"
#include "kernels/runtime/pinned.hpp"
#include "kernels/runtime/stopwatch.hpp"
#include "tuner/error.hpp"

namespace kerf {

// NOLINTBEGIN(readability-convert-member-functions-to-static): the GPU's versions use the queue
void Queue::activate() const {}

void Queue::wait() const {}

void Queue::copy(void* to, const void* from, std::int64_t bytes) const {
  std::memcpy(to, from, bytes);
}

void Queue::fill(void* to, unsigned char byte, std::int64_t bytes) const {
  std::memset(to, byte, bytes);
}

std::int64_t Queue::available_memory() const { return available_host_memory(); }

bool Stopwatch::may_include_launch() const { return false; }
// NOLINTEND(readability-convert-member-functions-to-static)

void* Buffer::allocate(const Queue& /*queue*/, std::int64_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, 256, bytes) != 0) {
    throw Unsupported("out of memory for " + std::to_string(bytes) + " bytes");
  }
  return memory;
}

void Buffer::release(void* memory) { std::free(memory); }

std::shared_ptr<void> pinned_memory(std::int64_t bytes) {
  const auto buffer = std::make_shared<Buffer>(Queue(), bytes);
  return {buffer, buffer->data()};
}

struct Stopwatch::Marks {
  std::chrono::steady_clock::time_point start, stop;
};

Stopwatch::Stopwatch(const Queue& /*queue*/) : marks_(std::make_unique<Marks>()) {}

Stopwatch::~Stopwatch() = default;

void Stopwatch::start() { marks_->start = std::chrono::steady_clock::now(); }

void Stopwatch::stop() { marks_->stop = std::chrono::steady_clock::now(); }

double Stopwatch::microseconds() const {
  return std::chrono::duration<double, std::micro>(marks_->stop - marks_->start).count();
}

}  // namespace kerf
