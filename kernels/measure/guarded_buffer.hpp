#pragma once

#include "kernels/integers.hpp"
#include "kernels/measure/probes.hpp"

namespace kerf {

/// An operand between two guard bands. Whatever was not written is poison: all bits set, which
/// is a NaN of every type, so a stray read spoils the result and a stray write the checksum.
class GuardedBuffer {
 public:
  static constexpr unsigned char poison = 0xFF;

  /// Below 16, the data is aligned to `align` bytes and to no more.
  GuardedBuffer(const Queue& queue, std::int64_t bytes, int align = 16)
      : queue_(queue), offset_(guard_bytes + align % 16), buffer_(queue, total_bytes(bytes)) {
    poison_all();
  }

  static std::int64_t total_bytes(std::int64_t bytes) {
    return round_up(bytes, 16) + 2 * guard_bytes;
  }

  [[nodiscard]] void* data() const { return buffer_.data<char>() + offset_; }
  [[nodiscard]] std::uint64_t checksum() const { return kerf::checksum(queue_, buffer_); }

  void poison_all() const { queue_.fill(buffer_.data(), poison, buffer_.bytes()); }

  /// Remembers the present content, guard bands included.
  void seal() { sealed_ = checksum(); }
  [[nodiscard]] bool is_as_sealed() const { return checksum() == sealed_; }

 private:
  static constexpr std::int64_t guard_bytes = 16 << 10;

  Queue queue_;
  std::int64_t offset_;
  Buffer buffer_;
  std::uint64_t sealed_ = 0;
};

}  // namespace kerf
