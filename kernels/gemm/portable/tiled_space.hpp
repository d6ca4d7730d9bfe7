#pragma once

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

struct TileGrid {
  unsigned tiles_m, tiles_n, slices;
  int slice_depth;  ///< A multiple of the tile's.
};

TileGrid tile_grid(const Problem& problem, const Config& config);

/// The space of a TiledKernel: its compiled `tiles`, largest first, times a split of k. Scratch
/// holds elements of `staged_bytes`.
Space tiled_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles,
                  int staged_bytes);

}  // namespace kerf::gemm
