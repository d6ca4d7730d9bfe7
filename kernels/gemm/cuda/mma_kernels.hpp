#pragma once

#include <cuda.h>

#include <vector>

#include "kernels/gemm/cuda/result.hpp"
#include "kernels/gemm/cuda/schedule.hpp"

// What the host knows of the mma.sync kernels.
namespace kerf::gemm::mma {

inline constexpr int most_stages = 6;
inline constexpr int ring_barrier_bytes = 128;

/// An input whose stored columns start on 16-byte boundaries. Steps are in bytes.
struct Panels {
  const char* data;
  std::int64_t ld, stride;
  int is_k_contiguous;
  int pitch;  ///< From one stored column to the next, in shared memory.
  int bytes;  ///< Of one stage's panel.
};

struct Arguments {
  Panels a, b;
  Result c;
  Schedule schedule;
  int k, stages;
};

struct MappedArguments : Arguments {
  CUtensorMap a_map, b_map;
};

struct Kernel {
  const void* function;
  int tile_m, tile_n, tile_k;
  int threads;
  int most_teams;  ///< That the registers of a compute unit hold.
  int sum_bytes;
  int warps_k;  ///< The warps that divide each step, and add their sums in shared memory.
  bool uses_tma = false;
};

std::vector<Kernel> kernels(Scalar type, Accuracy accuracy);

/// Only for Hopper.
std::vector<Kernel> tma_kernels(Scalar type);

}  // namespace kerf::gemm::mma
