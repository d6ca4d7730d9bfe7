#include "kernels/gemm/portable/tiled_space.hpp"

#include <algorithm>
#include <climits>

#include "kernels/gemm/split_k.hpp"
#include "kernels/integers.hpp"

namespace kerf::gemm {
namespace {

std::int64_t slice_depth(const Problem& problem, const Config& config) {
  return round_up(ceil_div(problem.k, config.at("split_k")), config.at("tile_k"));
}

/// Fewer than `split_k` where rounding the depth up leaves the last ones empty.
std::int64_t slices(const Problem& problem, const Config& config) {
  return ceil_div(problem.k, slice_depth(problem, config));
}

std::int64_t tiles_of(const Problem& problem, const Config& tile) {
  return ceil_div(problem.m, tile.at("tile_m")) * ceil_div(problem.n, tile.at("tile_n")) *
         problem.batch;
}

std::int64_t scratch_bytes(const Config& tile, int staged_bytes) {
  return 2 * tile.at("tile_k") * ((tile.at("tile_m") + tile.at("tile_n")) * staged_bytes + 32);
}

/// A rough time: the padded area of C, plus the loads that its tiles' edges stand for, on as
/// much of the device as the tiles can fill.
double rough_cost(const Problem& problem, const Device& device, const Config& tile) {
  const std::int64_t tiles =
      std::max<std::int64_t>(tiles_of(problem, tile), device.model.compute_units / 8);
  const std::int64_t m = tile.at("tile_m");
  const std::int64_t n = tile.at("tile_n");
  return static_cast<double>(tiles) * static_cast<double>(m * n + 24 * (m + n));
}

}  // namespace

TileGrid tile_grid(const Problem& problem, const Config& config) {
  return {static_cast<unsigned>(ceil_div(problem.m, config.at("tile_m"))),
          static_cast<unsigned>(ceil_div(problem.n, config.at("tile_n"))),
          static_cast<unsigned>(slices(problem, config)),
          static_cast<int>(slice_depth(problem, config))};
}

Space tiled_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles,
                  int staged_bytes) {
  const auto fits_scratch = [=](const Config& tile) {
    return scratch_bytes(tile, staged_bytes) <= device.scratch_bytes;
  };
  double least_cost = 1e300;
  for (const Config& tile : tiles) {
    if (fits_scratch(tile)) least_cost = std::min(least_cost, rough_cost(problem, device, tile));
  }
  const std::int64_t units = device.model.compute_units;

  Space space;
  space.axis(tiles).axis("split_k", {1,  2,  3,  4,  5,  6,  7,  8,   10,  11,  12,  14,
                                     16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512});
  space.require("more team scratch than the device has", fits_scratch);
  space.require("teams of whole warps",
                [=](const Config& c) { return c.at("threads") % device.warp_width == 0; });
  space.require("a smaller workspace",
                [=](const Config& c) { return SplitK::fits(problem, slices(problem, c)); });
  space.require("fewer than 2^31 teams, and slices shallower than that", [=](const Config& c) {
    return tiles_of(problem, c) <= INT_MAX / slices(problem, c) &&
           slice_depth(problem, c) < INT_MAX;
  });
  // Small tiles on a large C reload too much, and large ones on a thin C multiply padding.
  space.prefer([=](const Config& c) {
    return rough_cost(problem, device, c) <= (device.is_gpu ? 1.45 : 1.0) * least_cost;
  });
  // A batch of tiny matrices leaves most of any tile empty.
  space.prefer(problem.m * problem.n >= 256 || problem.batch < 64);
  // Splitting pays while compute units would idle, and while slices outlast their start-up.
  space.prefer([=](const Config& c) {
    const std::int64_t split = c.at("split_k");
    const std::int64_t threads = tiles_of(problem, c) * split * c.at("threads");
    const bool has_room = device.is_gpu ? threads <= 1536 * units : tiles_of(problem, c) < units;
    return split == 1 || (has_room && slices(problem, c) == split && slice_depth(problem, c) >= 32);
  });
  // Leaving most of a GPU idle loses, wherever k is deep enough to split further.
  space.prefer([=](const Config& c) {
    return !device.is_gpu || 2 * tiles_of(problem, c) * c.at("split_k") >= units ||
           slice_depth(problem, c) <= 128 || c.at("split_k") >= 128;
  });
  return space;
}

}  // namespace kerf::gemm
