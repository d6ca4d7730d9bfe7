#include <atomic>

#include "kernels/integers.hpp"
#include "kernels/runtime/queue.hpp"

namespace kerf {
namespace {

std::atomic<std::int64_t> in_use = 0;

}  // namespace

Buffer::Buffer(const Queue& queue, std::int64_t bytes) : bytes_(bytes) {
  if (bytes == 0) return;
  // Whole packs, since a checker counts an asynchronous copy of part of one as reading it all.
  memory_.reset(allocate(queue, round_up(bytes, 16)), [bytes](void* memory) {
    release(memory);
    in_use -= bytes;
  });
  in_use += bytes;
}

std::int64_t Buffer::bytes_in_use() { return in_use; }

}  // namespace kerf
