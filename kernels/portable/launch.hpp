#pragma once

#include <climits>
#include <cstdint>

#include "kernels/portable/arithmetic.hpp"
#include "kernels/runtime/execution_space.hpp"

namespace kerf {

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
inline constexpr bool built_for_gpu = true;
#else
inline constexpr bool built_for_gpu = false;
#endif

/// A team of threads. A GPU runs them side by side; on a CPU one core plays them in turn, so the
/// index arithmetic that a GPU executes is also what the CPU tests. A kernel is written as
/// `each_thread` phases between barriers, and keeps what outlives a phase in a PerThread.
class Team {
 public:
  using Member = Kokkos::TeamPolicy<ExecutionSpace>::member_type;
  static constexpr int scratch_alignment = 128;

  KERF_INLINE Team(const Member& member, int threads) : member_(member), threads_(threads) {}

  [[nodiscard]] KERF_INLINE int index() const { return member_.league_rank(); }
  [[nodiscard]] KERF_INLINE int threads() const { return threads_; }

  template <class Phase>
  KERF_INLINE void each_thread(const Phase& phase) const {
    if constexpr (built_for_gpu) {
      phase(member_.team_rank());
    } else {
      for (int thread = 0; thread < threads_; ++thread) phase(thread);
    }
  }

  KERF_INLINE void barrier() const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    // Kokkos's own barrier first asks whether teams share a block, which kerf's never do.
    __syncthreads();
#endif
  }

  /// The start of the scratch that the launch asked for.
  template <class T>
  [[nodiscard]] KERF_INLINE T* scratch() const {
    char* start = static_cast<char*>(member_.team_scratch(0).get_shmem(1));
#if defined(__CUDA_ARCH__)
    // Without the round trip the compiler may not know the address space, and use slow loads.
    const auto offset = static_cast<unsigned>(__cvta_generic_to_shared(start));
    return static_cast<T*>(__cvta_shared_to_generic(offset + -offset % scratch_alignment));
#else
    return reinterpret_cast<T*>(start +
                                -reinterpret_cast<std::uintptr_t>(start) % scratch_alignment);
#endif
  }

 private:
  const Member& member_;
  int threads_;
};

template <class T, int MostThreads>
struct PerThread {
  T copies[built_for_gpu ? 1 : MostThreads];

  KERF_INLINE T& operator[](int thread) { return copies[built_for_gpu ? 0 : thread]; }
};

struct Grid {
  std::int64_t teams = 0;  ///< At most INT_MAX.
  int threads = 0;
  int scratch_bytes = 0;
};

template <class Kernel>
struct TeamFunctor {
  Kernel kernel;
  int threads;

  KERF_INLINE void operator()(const Team::Member& member) const { kernel(Team(member, threads)); }
};

/// How many threads fit a compute unit if each has `registers`. Left alone, a compiler spends
/// registers on unrolling, and leaves too few threads to keep memory busy.
constexpr int threads_with(int registers) {
  return at_most(1024, 65536 / at_most(256, round_up(registers, 8)) / 128 * 128);
}

#if defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ARCH_TURING75)
inline constexpr int most_resident_threads = 1024;
#elif defined(KOKKOS_ARCH_AMPERE86) || defined(KOKKOS_ARCH_AMPERE87) || \
    defined(KOKKOS_ARCH_ADA89) || defined(KOKKOS_ARCH_BLACKWELL120)
inline constexpr int most_resident_threads = 1536;
#else
inline constexpr int most_resident_threads = 2048;
#endif

/// Runs `kernel(team)` for each team. The compiler leaves registers for `ResidentThreads`, one
/// team's or more, on a compute unit. Labels under 16 characters cost no allocation.
template <int ResidentThreads, class Kernel>
void launch_teams(const char* label, const Queue& queue, const Grid& grid, const Kernel& kernel) {
  static_assert(sizeof(Kernel) < 400, "from 512 bytes, Kokkos makes the host wait for a launch");
  // Bounded as one or two large teams: given a number of teams, Kokkos refuses to launch unless
  // the scratch of them all fits as well.
  constexpr int resident = at_most(most_resident_threads, ResidentThreads);
  constexpr int halves = resident > 1024 ? 2 : 1;
  Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<resident / halves, halves>> policy(
      queue.space().instance, static_cast<int>(grid.teams), built_for_gpu ? grid.threads : 1);
  if (grid.scratch_bytes > 0) {
    policy.set_scratch_size(0, Kokkos::PerTeam(grid.scratch_bytes + Team::scratch_alignment));
  }
  Kokkos::parallel_for(label, policy, TeamFunctor<Kernel>{kernel, grid.threads});
}

inline auto range(const Queue& queue, std::int64_t count) {
  return Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>(
      queue.space().instance, 0, count);
}

}  // namespace kerf
