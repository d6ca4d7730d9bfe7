// For a tall A times a small B, and for batches of tiny matrices: every thread computes a block
// of C straight from memory. A is streamed once; what neighbours share, the cache serves.

#include "kernels/gemm/portable/direct_kernel.hpp"
#include "kernels/portable/compiled.hpp"

namespace kerf::gemm {
namespace {

constexpr int team_size = 128;

/// Work items run down a band of rows, then across it, so that the band stays in the cache.
struct Bands {
  std::int64_t height, count, blocks_n, items;

  static Bands of(const Problem& problem, const Config& config) {
    const std::int64_t blocks_m = ceil_div(problem.m, config.at("thread_m"));
    const std::int64_t blocks_n = ceil_div(problem.n, config.at("thread_n"));
    const std::int64_t height = at_most(blocks_m, config.at("band"));
    const std::int64_t count = ceil_div(blocks_m, height);
    return {height, count, blocks_n, height * count * blocks_n * problem.batch};
  }
};

template <class Product, int ThreadM, int ThreadN>
struct DirectKernel {
  Product product;
  Bands bands;

  KERF_INLINE void operator()(const Team& team) const {
    team.each_thread([&](int thread) {
      std::int64_t item = std::int64_t{team.index()} * team_size + thread;
      if (item >= bands.items) return;
      const std::int64_t in_band = peel(item, bands.height);
      const std::int64_t column = ThreadN * peel(item, bands.blocks_n);
      const std::int64_t row = ThreadM * (in_band + bands.height * peel(item, bands.count));
      if (row < product.m) product.compute(item, row, column);
    });
  }
};

template <class T, int ThreadM, int ThreadN>
Plan plan(const Problem& problem, const Bands& bands, const Queue& queue) {
  using Product = DirectProduct<T, ThreadM, ThreadN>;
  return [=](const Operands& operands) {
    launch_teams<threads_with(Product::registers)>(
        "kerf::direct", queue, {ceil_div(bands.items, team_size), team_size, 0},
        DirectKernel<Product, ThreadM, ThreadN>{
            {Input<T>::a(problem, operands), Input<T>::b(problem, operands),
             Output<T>::to(problem, operands), problem.m, problem.n, problem.k},
            bands});
  };
}

using Kernels = Compiled<Plan(const Problem&, const Bands&, const Queue&)>;

template <class T, int Packs, int ThreadN>
Kernels::Instance block() {
  constexpr int rows = Packs * pack_width<T>;
  return {{{"thread_m", rows}, {"thread_n", ThreadN}}, &plan<T, rows, ThreadN>};
}

template <class T>
Kernels compile() {
  if constexpr (sizeof(T) == 2) {
    return {block<T, 1, 4>()};
  } else if constexpr (!built_for_gpu) {
    // A CPU's vectors are wider than a pack.
    return {block<T, 1, 2>(), block<T, 1, 4>(), block<T, 2, 4>(), block<T, 4, 4>()};
  } else if constexpr (is_complex<T>) {
    return {block<T, 1, 2>(), block<T, 1, 4>()};
  } else {
    return {block<T, 1, 1>(), block<T, 1, 2>(), block<T, 1, 4>(), block<T, 1, 8>()};
  }
}

Space space_of(const Problem& problem, const Device& device, const Kernels& kernels) {
  Space space;
  space.axis(kernels.axis()).axis("band", {32, 64, 128, 1024});
  space.require("fewer than 2^31 teams", [=](const Config& config) {
    return Bands::of(problem, config).items / team_size < INT_MAX;
  });
  // Nothing is kept in scratch, so one operand must be small enough to stay in the cache.
  space.prefer(problem.k <= 256 && std::min(problem.m, problem.n) <= 64);
  // Blocks that hang far over the edge multiply what is thrown away.
  space.prefer([=](const Config& config) { return config.at("thread_n") <= 2 * problem.n; });
  // A band is at least a warp, and matters only if C has several bands and several blocks across.
  space.prefer([=](const Config& config) {
    const std::int64_t lowest = std::max(32, device.warp_width);
    const Bands bands = Bands::of(problem, config);
    return config.at("band") == lowest ||
           (config.at("band") > lowest && bands.count > 1 && bands.blocks_n > 1);
  });
  return space;
}

template <class T>
Variant variant_for() {
  static const Kernels kernels = compile<T>();
  return {[](const Problem& problem, const Queue& queue) {
            return space_of(problem, queue.device(), kernels);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, Bands::of(problem, config), queue);
          }};
}

}  // namespace

Variant direct_variant(Scalar type) {
  return visit(type, [](auto element) { return variant_for<decltype(element)>(); });
}

}  // namespace kerf::gemm
