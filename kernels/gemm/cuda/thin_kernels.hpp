#pragma once

#include <vector>

#include "kernels/gemm/cuda/result.hpp"

// What the host knows of the thin kernels.
namespace kerf::gemm::thin {

inline constexpr int most_threads = 512;

/// Stored columns start on 16-byte boundaries. Steps are in elements.
struct Input {
  const void* data;
  std::int64_t ld, stride;
};

struct Arguments {
  Input a, b;
  Result c;
  int k;
};

/// Its grid is the rows of tiles, their columns, and the batch.
struct Kernel {
  const void* function;
  int tile_m, tile_n;
  int depth;      ///< The stretches of 64 bytes along k that a warp asks for at once.
  int sum_bytes;  ///< Of one warp's sums in shared memory.
};

std::vector<Kernel> kernels(Scalar type, bool is_a_transposed);

}  // namespace kerf::gemm::thin
