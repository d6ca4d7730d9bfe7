#pragma once

#include "kernels/gemm/cuda/wgmma_kernels.hpp"

// What the host knows of the wgmma kernels whose teams have a single tile.
namespace kerf::gemm::wgmma::single {

/// The instruction has 64 rows and any multiple of 8 columns. A turned kernel computes the
/// transpose of C, so that its tile's height is the free one.
enum class Form { a_across_k, a_along_k, turned };

/// Before the ring, which starts on a swizzle's boundary.
inline constexpr int barrier_bytes = 1024;

/// The lines along k in a stage. One alone would keep the narrowest tile waiting at barriers.
KERF_ANYWHERE constexpr int depth_for(int width) { return width == 16 ? 2 : 1; }

/// The grid is the columns of tiles, their rows, and the batch. A cluster shares its panel of A.
struct Arguments {
  CUtensorMap a_map, b_map;
  HeadStart head;
  Result c;
  int tile_m, groups, cluster;
  int stages, steps;
  int stagger;  ///< The places along k that teams start in: 1 or 8.
  int is_a_batched, is_b_batched;
};

struct Kernel {
  const void* function;
  Form form;
  int width;  ///< Of the instruction.
};

const std::vector<Kernel>& kernels(Scalar type);

}  // namespace kerf::gemm::wgmma::single
