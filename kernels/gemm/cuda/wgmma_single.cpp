// Spaces and plans of the wgmma kernels whose teams have a single tile.

#include <algorithm>
#include <climits>

#include "kernels/gemm/cuda/launch.hpp"
#include "kernels/gemm/cuda/tensor.hpp"
#include "kernels/gemm/cuda/wgmma_single_kernels.hpp"

namespace kerf::gemm {
namespace wgmma::single {
namespace {

constexpr int tallest_unturned = 2 * group_rows;
const std::vector<std::int64_t> rings_kib{68, 104, 148, 220};

struct Tile {
  const Kernel* kernel;
  int m, n;

  [[nodiscard]] bool is_turned() const { return kernel->form == Form::turned; }
  [[nodiscard]] int groups() const { return ceil_div(is_turned() ? n : m, group_rows); }
  [[nodiscard]] int stage_bytes() const { return depth_for(kernel->width) * (m + n) * line_bytes; }

  [[nodiscard]] int stages_in(std::int64_t kib) const {
    return at_most(most_stages, (kib << 10) / stage_bytes());
  }
  [[nodiscard]] int steps_of(const Problem& p) const {
    return static_cast<int>(ceil_div(p.k, depth_for(kernel->width) * line_elements));
  }
  [[nodiscard]] std::int64_t waves_of(const Problem& p, const Device& device) const {
    return ceil_div(ceil_div(p.m, m) * ceil_div(p.n, n) * p.batch, device.model.compute_units);
  }
};

/// Without a kernel if none was compiled for it.
Tile tile_of(const Problem& p, int m, int n, bool is_turned) {
  const bool is_along_k = p.trans_a != Op::none;
  const Form form = is_turned ? Form::turned : is_along_k ? Form::a_along_k : Form::a_across_k;
  const bool fits = is_turned ? is_along_k && n == 2 * group_rows
                              : m <= tallest_unturned && (is_along_k || m % group_rows == 0);
  for (const Kernel& kernel : kernels(p.type)) {
    if (fits && kernel.form == form && kernel.width == (is_turned ? m : n)) return {&kernel, m, n};
  }
  return {nullptr, m, n};
}

Tile tile_of(const Problem& p, const Config& c) {
  return tile_of(p, static_cast<int>(c.at("tile_m")), static_cast<int>(c.at("tile_n")),
                 c.at("turned") != 0);
}

/// The last stage is followed by the rows that a group may read past its tile's.
int shared_bytes_of(const Tile& tile, const Config& c) {
  const int overhang = std::max(0, tile.groups() * group_rows - tile.m - tile.n) * line_bytes;
  return barrier_bytes + tile.stages_in(c.at("ring_kib")) * tile.stage_bytes() + overhang;
}

std::vector<Tile> tiles_for(const Problem& p) {
  std::vector<Tile> tiles;
  for (const Kernel& kernel : kernels(p.type)) {
    const auto add = [&](int m, int n) {
      const Tile tile = tile_of(p, m, n, kernel.form == Form::turned);
      if (tile.kernel == &kernel) tiles.push_back(tile);
    };
    if (kernel.form == Form::turned) {
      add(kernel.width, 2 * group_rows);
    } else {
      for (int m = 16; m <= tallest_unturned; m += 8) add(m, kernel.width);
    }
  }
  return tiles;
}

void prune(Space& space, const Problem& p, const Device& device, const std::vector<Tile>& tiles) {
  const auto lines_per_unit = [=](const Tile& tile) {
    return tile.waves_of(p, device) * (tile.m + tile.n);
  };
  std::int64_t fewest = INT64_MAX;
  for (const Tile& tile : tiles) fewest = std::min(fewest, lines_per_unit(tile));
  // The busiest unit's loads set the time. Over many waves, teams that stay do better.
  space.prefer([=](const Config& c) {
    const Tile tile = tile_of(p, c);
    return 100 * lines_per_unit(tile) <= 115 * fewest && tile.waves_of(p, device) <= 4;
  });
  // A ring should cover the wait for memory, and hold more than the next smaller one.
  space.prefer([=](const Config& c) {
    const Tile tile = tile_of(p, c);
    const auto used = [&](std::int64_t kib) {
      return std::min(tile.stages_in(kib), tile.steps_of(p));
    };
    const auto ring = std::ranges::find(rings_kib, c.at("ring_kib"));
    return used(*ring) >= std::min(4, tile.steps_of(p)) &&
           (ring == rings_kib.begin() || used(*ring) > used(*(ring - 1)));
  });
  // A cluster needs pairs of tiles.
  space.prefer(
      [=](const Config& c) { return ceil_div(p.n, c.at("tile_n")) % c.at("cluster") == 0; });
  // With more columns, teams gain more from reading the same lines of B together.
  space.prefer([=](const Config& c) { return c.at("stagger") == 1 || (p.n <= 64 && p.k > 1024); });
}

Space space_of(const Problem& p, const Queue& queue) {
  const Device& device = queue.device();
  const std::vector<Tile> tiles = tiles_for(p);
  std::vector<Config> choices;
  choices.reserve(tiles.size());
  for (const Tile& tile : tiles)
    choices.push_back({{"tile_m", tile.m}, {"tile_n", tile.n}, {"turned", tile.is_turned()}});
  Space space;
  space.axis(std::move(choices)).axis("cluster", {1, 2});
  space.axis("ring_kib", rings_kib).axis("stagger", {1, 8});
  space.require("an untransposed B", p.trans_b == Op::none);
  space.require("columns that start on 16 bytes, and of C whole 16 bytes",
                p.align == 16 &&
                    (p.lda | p.ldb | p.ldc | p.stride_a | p.stride_b | p.stride_c | p.m) % 8 == 0);
  space.require("sizes that a grid can hold", [=](const Config& c) {
    return std::max(p.n, p.k) < INT_MAX / 16 &&
           std::max(ceil_div(p.m, c.at("tile_m")), p.batch) <= most_teams_in_y_or_z;
  });
  space.require("whole swizzles of A for each team of a cluster",
                [](const Config& c) { return c.at("tile_m") % (8 * c.at("cluster")) == 0; });
  // With three, the spent ring also has room for C.
  space.require("three stages that fit the device", [=](const Config& c) {
    const Tile tile = tile_of(p, c);
    return tile.stages_in(c.at("ring_kib")) >= 3 &&
           shared_bytes_of(tile, c) <= shared_bytes_for(1, device);
  });
  prune(space, p, device, tiles);
  return space;
}

Plan prepare(const Problem& p, const Config& config, const Queue& queue) {
  const Tile tile = tile_of(p, config);
  const Arguments fixed{.head = HeadStart::of(p),
                        .tile_m = tile.m,
                        .groups = tile.groups(),
                        .cluster = static_cast<int>(config.at("cluster")),
                        .stages = tile.stages_in(config.at("ring_kib")),
                        .steps = tile.steps_of(p),
                        .stagger = static_cast<int>(config.at("stagger")),
                        .is_a_batched = p.stride_a != 0,
                        .is_b_batched = p.stride_b != 0};
  const Launch launch{tile.kernel->function, (fixed.groups + 1) * group_threads,
                      shared_bytes_of(tile, config), fixed.cluster};
  static_cast<void>(launch.resident_clusters(queue));
  const dim3 grid(ceil_div(p.n, tile.n * fixed.cluster), ceil_div(p.m, tile.m), p.batch);
  const int a_lines = (p.trans_a == Op::none ? line_elements : tile.m) / fixed.cluster;
  const Tensor a{p.a(), fixed.is_a_batched ? p.batch : 1, 2, line_elements, a_lines, true};
  const Tensor b{p.b(), fixed.is_b_batched ? p.batch : 1, 2, line_elements, tile.n, true};
  const auto arguments_for = [=](const Operands& operands) {
    Arguments arguments = fixed;
    arguments.head.a = static_cast<const char*>(operands.a);
    a.describe(arguments.a_map, operands.a);
    b.describe(arguments.b_map, operands.b);
    arguments.c = Result::of(p, operands);
    return arguments;
  };
  arguments_for(stand_in_operands());
  return [=](const Operands& operands) {
    queue.activate();
    const Arguments arguments = arguments_for(operands);
    launch(grid, &arguments, queue, false);
  };
}

}  // namespace
}  // namespace wgmma::single

Variant wgmma_single_variant(Scalar type) {
  if (size_of(type) != 2) return {};
  return {wgmma::single::space_of, wgmma::single::prepare};
}

}  // namespace kerf::gemm
