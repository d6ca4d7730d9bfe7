#pragma once

#include "kernels/portable/launch.hpp"
#include "kernels/portable/pack.hpp"

namespace kerf {

/// The most lanes that a Group may have: a whole warp on NVIDIA, half a wavefront on CDNA.
inline constexpr int most_lanes = 32;

/// Neighbouring threads of one warp, a power of two of them, that work on one item. On a GPU all
/// of them run the item's code; on a CPU it runs once, and `reduce` plays the lanes in turn.
class Group {
 public:
  KERF_INLINE Group(int thread, int lanes) : thread_(thread), lanes_(lanes) {}

  [[nodiscard]] KERF_INLINE int lanes() const { return lanes_; }
  [[nodiscard]] KERF_INLINE bool is_leader() const { return lane() == 0; }

  /// Of `count` turns dealt round the lanes, how many fall to this one.
  [[nodiscard]] KERF_INLINE int share_of(int count, int lane) const {
    return static_cast<int>(static_cast<unsigned>(count + lanes_ - 1 - lane) >> shift());
  }
  [[nodiscard]] KERF_INLINE int shift() const { return lowest_bit(lanes_); }

  template <class Work>
  KERF_INLINE void each_lane(const Work& work) const {
    for (int turn = 0; turn < (built_for_gpu ? 1 : lanes_); ++turn) work(lane() + turn);
  }

  /// Joins `part(lane)` over the lanes, in a fixed order. Every lane gets the result.
  template <class Part, class Join>
  KERF_INLINE auto reduce(const Part& part, const Join& join) const {
    auto total = part(lane());
    if constexpr (built_for_gpu) {
      for (int distance = lanes_ / 2; distance > 0; distance /= 2) {
        total = join(total, exchanged(total, distance));
      }
    } else {
      for (int other = 1; other < lanes_; ++other) total = join(total, part(other));
    }
    return total;
  }

  template <class Part>
  KERF_INLINE auto sum(const Part& part) const {
    return reduce(part, [](const auto& left, const auto& right) { return left + right; });
  }

 private:
  [[nodiscard]] KERF_INLINE int lane() const { return thread_ & (lanes_ - 1); }

  KERF_INLINE static int lowest_bit(int bits) {
#if defined(__CUDA_ARCH__)
    return __ffs(bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
  }

  template <class T>
  KERF_INLINE T exchanged(const T& value, [[maybe_unused]] int distance) const {
    auto words = bit_cast<Pack<int, sizeof(T) / 4>>(value);
#if defined(__CUDA_ARCH__)
    const unsigned members = ~0U >> (32 - lanes_) << (thread_ - lane()) % 32;
    KERF_UNROLL
    for (int& word : words.element) word = __shfl_xor_sync(members, word, distance);
#elif defined(__HIP_DEVICE_COMPILE__)
    KERF_UNROLL
    for (int& word : words.element) word = __shfl_xor(word, distance);
#endif
    return bit_cast<T>(words);
  }

  int thread_, lanes_;
};

/// Calls `work(group, index)` for each group of `lanes` in the team.
template <class Work>
KERF_INLINE void each_group(const Team& team, int lanes, const Work& work) {
  if constexpr (built_for_gpu) {
    team.each_thread([&](int thread) {
      const Group group(thread, lanes);
      work(group, thread >> group.shift());
    });
  } else {
    for (int index = 0; index * lanes < team.threads(); ++index) work(Group(0, lanes), index);
  }
}

template <class Work>
struct GroupKernel {
  static constexpr int threads = 128;
  std::int64_t items;
  Work work;

  KERF_INLINE void operator()(const Team& team) const {
    each_group(team, most_lanes, [&](const Group& group, int index) {
      const std::int64_t item = std::int64_t{team.index()} * (threads / most_lanes) + index;
      if (item < items) work(group, item);
    });
  }
};

/// Runs `work(group, item)` for each item, with the most lanes.
template <class Work>
void launch_groups(const char* label, const Queue& queue, std::int64_t items, const Work& work) {
  constexpr int threads = GroupKernel<Work>::threads;
  launch_teams<threads>(label, queue, {ceil_div(items, threads / most_lanes), threads, 0},
                        GroupKernel<Work>{items, work});
}

template <class T, int Width>
KERF_INLINE Pack<T, Width> operator+(Pack<T, Width> left, const Pack<T, Width>& right) {
  KERF_UNROLL
  for (int i = 0; i < Width; ++i) left[i] = left[i] + right[i];
  return left;
}

/// Reads what is used once, so that it does not push what is used often out of the cache.
template <class T>
KERF_INLINE T load_once(const T* from) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(T) == 16) {
    return bit_cast<T>(__ldcs(reinterpret_cast<const double2*>(from)));
  } else if constexpr (sizeof(T) == 8) {
    return bit_cast<T>(__ldcs(reinterpret_cast<const double*>(from)));
  } else {
    return __ldcs(from);
  }
#else
  return *from;
#endif
}

}  // namespace kerf
