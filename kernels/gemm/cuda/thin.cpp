// Spaces and plans of the thin kernels.

#include <algorithm>
#include <climits>

#include "kernels/gemm/cuda/launch.hpp"
#include "kernels/gemm/cuda/thin_kernels.hpp"
#include "kernels/integers.hpp"

namespace kerf::gemm {
namespace thin {
namespace {

Config constants_of(const Kernel& kernel) {
  return {{"tile_m", kernel.tile_m}, {"tile_n", kernel.tile_n}, {"depth", kernel.depth}};
}

Space space_of(const Problem& p, const Queue& queue) {
  const bool is_a_transposed = p.trans_a != Op::none;
  const std::int64_t per_pack = 16 / size_of(p.type);
  const std::int64_t units = queue.device().model.compute_units;
  std::vector<Config> tiles;
  for (const Kernel& kernel : kernels(p.type, is_a_transposed))
    tiles.push_back(constants_of(kernel));
  Space space;
  space.axis(tiles).axis("threads", {128, 256, most_threads});
  space.require("an untransposed B", p.trans_b == Op::none);
  space.require("stored columns of whole 16 bytes",
                p.align == 16 &&
                    (p.a().rows | p.k | p.lda | p.ldb | p.stride_a | p.stride_b) % per_pack == 0);
  space.require("sizes that a grid can hold",
                std::max(p.m, p.k) < INT_MAX / 2 && std::max(p.n, p.batch) <= most_teams_in_y_or_z);
  const auto teams_of = [=](const Config& c) {
    return ceil_div(p.m, c.at("tile_m")) * ceil_div(p.n, c.at("tile_n")) * p.batch;
  };
  // Each column of tiles reads A again, which only a small product can afford.
  space.prefer([=](const Config& c) {
    const std::int64_t width = c.at("tile_n");
    const std::int64_t teams_per_unit = width >= 32 ? 16 : 2 * width >= p.n ? 8 : 2;
    return width < 2 * std::max<std::int64_t>(p.n, 5) &&
           (width >= p.n || teams_of(c) <= teams_per_unit * units);
  });
  // Every warp should have work. Teams do not share a tile, so a long k needs many tiles.
  space.prefer([=](const Config& c) {
    const std::int64_t k_per_turn = c.at("threads") / 32 * c.at("depth") * 4 * per_pack;
    const std::int64_t threads = teams_of(c) * c.at("threads");
    return k_per_turn < 2 * p.k && (threads >= 192 * units || p.k <= 2 * k_per_turn);
  });
  return space;
}

Plan prepare(const Problem& p, const Config& config, const Queue& queue) {
  const std::vector<Kernel> all = kernels(p.type, p.trans_a != Op::none);
  const Kernel kernel = *std::find_if(all.begin(), all.end(), [&](const Kernel& one) {
    return std::ranges::includes(config, constants_of(one));
  });
  const auto threads = static_cast<int>(config.at("threads"));
  const Launch launch{kernel.function, threads, threads / 32 * kernel.sum_bytes};
  static_cast<void>(launch.resident_clusters(queue));
  const dim3 grid(ceil_div(p.m, kernel.tile_m), ceil_div(p.n, kernel.tile_n), p.batch);
  return [=](const Operands& operands) {
    const Arguments arguments{{operands.a, p.lda, p.stride_a},
                              {operands.b, p.ldb, p.stride_b},
                              Result::of(p, operands),
                              static_cast<int>(p.k)};
    queue.activate();
    launch(grid, &arguments, queue, false);
  };
}

}  // namespace
}  // namespace thin

Variant thin_variant(Scalar type) {
  if (is_complex_type(type)) return {};
  return {thin::space_of, thin::prepare};
}

}  // namespace kerf::gemm
