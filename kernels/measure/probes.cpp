#include "kernels/measure/probes.hpp"

#include "kernels/portable/launch.hpp"
#include "kernels/portable/pack.hpp"
#include "kernels/portable/random.hpp"

namespace kerf {

using Words = Pack<std::uint64_t>;

void read_through(const Queue& queue, const Buffer& zeros) {
  // One access brings in a line of 64 bytes on a CPU, but a sector of only 32 on a GPU.
  constexpr std::int64_t step = built_for_gpu ? 4 : 8;
  auto* words = zeros.data<std::uint64_t>();
  Kokkos::parallel_for(
      "kerf::evict", range(queue, zeros.bytes() / 8 / step), KOKKOS_LAMBDA(std::int64_t index) {
        if (words[index * step] != 0) words[0] = 0;
      });
}

void keep_busy(const Queue& queue, int microseconds, const Buffer& zeros) {
  constexpr int steps_per_microsecond = 40;
  auto* words = zeros.data<std::uint64_t>();
  Kokkos::parallel_for(
      "kerf::busy", range(queue, 1), KOKKOS_LAMBDA(std::int64_t) {
        std::uint64_t state = 1;
        for (int step = 0; step < microseconds * steps_per_microsecond; ++step) {
          state = scramble(state);
        }
        if (state == 0) words[0] = 0;
      });
}

std::uint64_t checksum(const Queue& queue, const Buffer& buffer) {
  const auto* words = buffer.data<const std::uint64_t>();
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "kerf::checksum", range(queue, buffer.bytes() / 8),
      KOKKOS_LAMBDA(std::int64_t index, std::uint64_t & sum) {
        sum += scramble(words[index] + index);
      },
      total);
  return total;
}

void stream_copy(const Queue& queue, const Buffer& to, const Buffer& from) {
  auto* target = to.data<Words>();
  const auto* source = from.data<const Words>();
  Kokkos::parallel_for(
      "kerf::copy", range(queue, from.bytes() / 16),
      KOKKOS_LAMBDA(std::int64_t index) { target[index] = source[index]; });
}

}  // namespace kerf
