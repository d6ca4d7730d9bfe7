// Kokkos's host back ends have finished a kernel when its launch returns, so nothing waits here.

#include "kernels/runtime/queue.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "kernels/runtime/cpu/proc.hpp"
#include "kernels/runtime/stopwatch.hpp"
#include "tuner/error.hpp"

namespace kerf {
namespace {

/// A batch job's memory limit is that of its control group, not the node's.
std::int64_t within_job_limit(std::int64_t bytes) {
  namespace fs = std::filesystem;
  const fs::path group = proc_field("/proc/self/cgroup", "0::").value_or("/");
  for (fs::path level = group;; level = level.parent_path()) {
    std::ifstream file("/sys/fs/cgroup" / level.relative_path() / "memory.max");
    if (std::int64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
    if (!level.has_relative_path()) return bytes;
  }
}

}  // namespace

// NOLINTBEGIN(readability-convert-member-functions-to-static): the GPU's versions use the queue
void Queue::activate() const {}

void Queue::wait() const {}

void Queue::copy(void* to, const void* from, std::int64_t bytes) const {
  std::memcpy(to, from, bytes);
}

void Queue::fill(void* to, unsigned char byte, std::int64_t bytes) const {
  std::memset(to, byte, bytes);
}

bool Stopwatch::may_include_launch() const { return false; }
// NOLINTEND(readability-convert-member-functions-to-static)

std::int64_t Queue::available_memory() const {
  const auto kib = proc_field("/proc/meminfo", "MemAvailable");
  return within_job_limit(kib ? std::stoll(*kib) << 10 : device().memory_bytes);
}

Buffer::Buffer(const Queue& /*queue*/, std::int64_t bytes) : bytes_(bytes) {
  if (bytes == 0) return;
  void* memory = nullptr;
  if (posix_memalign(&memory, 256, bytes) != 0) {
    throw Unsupported("out of memory for " + std::to_string(bytes) + " bytes");
  }
  memory_.reset(memory, &std::free);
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
