// Batches given as arrays of pointers. A team or a thread looks its product up, and from there on
// runs the kernel of a single one.

#include "kernels/gemm/portable/listed.hpp"

#include <algorithm>

#include "kernels/gemm/listing.hpp"
#include "kernels/gemm/portable/direct_kernel.hpp"
#include "kernels/gemm/portable/fma_core.hpp"
#include "kernels/gemm/portable/tiled_kernel.hpp"

namespace kerf::gemm {
namespace {

/// The operands of a batch, whose data are arrays of pointers.
template <class T>
struct Listing {
  Input<T> a, b;
  Output<T> c;
  const Sizes* sizes;
  bool is_varied;

  static Listing of(const Problem& problem, const Operands& operands, const Buffer& sizes) {
    return {Input<T>::a(problem, operands), Input<T>::b(problem, operands),
            Output<T>::to(problem, operands), sizes.data<const Sizes>(),
            problem.batching == Batching::varied};
  }

  [[nodiscard]] KERF_INLINE Sizes sizes_at(int matrix) const {
    return sizes[is_varied ? matrix : 0];
  }

  [[nodiscard]] KERF_INLINE Output<T> output_at(int matrix, int ld) const {
    Output<T> one = c;
    one.c = reinterpret_cast<T* const*>(c.c)[matrix];
    one.workspace = nullptr;
    one.ld = ld;
    return one;
  }

  template <class Kernel>
  [[nodiscard]] KERF_INLINE Kernel kernel_for(int matrix) const {
    const auto input_at = [&](Input<T> one, int ld) {
      one.data = reinterpret_cast<const T* const*>(one.data)[matrix];
      one.ld = ld;
      one.is_aligned = is_pack_aligned<pack_width<T>>(one.data) && ld % pack_width<T> == 0;
      return one;
    };
    const Sizes own = sizes_at(matrix);
    return {input_at(a, own.lda),
            input_at(b, own.ldb),
            output_at(matrix, own.ldc),
            own.m,
            own.n,
            own.k};
  }
};

struct ListedTile {
  int matrix, row, column;
};

template <class T, class Core>
struct ListedTiles {
  Listing<T> listing;
  const ListedTile* tiles;

  KERF_INLINE void operator()(const Team& team) const {
    const ListedTile tile = tiles[team.index()];
    const auto kernel = listing.template kernel_for<TiledKernel<T, Core>>(tile.matrix);
    kernel.compute(team, {tile.row, tile.column, 0, 0}, 0, static_cast<int>(kernel.k));
  }
};

/// The deepest first, so that no long tile starts last.
std::vector<ListedTile> tiles_of(const Problem& problem, int tile_m, int tile_n) {
  const std::vector<Sizes> sizes = sizes_of(problem);
  std::vector<int> order(sizes.size());
  for (int matrix = 0; matrix < problem.batch; ++matrix) order[matrix] = matrix;
  std::stable_sort(order.begin(), order.end(),
                   [&](int left, int right) { return sizes[left].k / 64 > sizes[right].k / 64; });
  std::vector<ListedTile> tiles;
  for (const int matrix : order) {
    for (int column = 0; column < sizes[matrix].n; column += tile_n) {
      for (int row = 0; row < sizes[matrix].m; row += tile_m)
        tiles.push_back({matrix, row, column});
    }
  }
  return tiles;
}

template <class T, class Core>
Plan plan_tiles(const Problem& problem, const Queue& queue) {
  const Buffer sizes = copy_to_device(distinct_sizes_of(problem), queue);
  const Buffer tiles = copy_to_device(tiles_of(problem, Core::tile_m, Core::tile_n), queue);
  return [=](const Operands& operands) {
    launch_teams<Core::threads * Core::teams_per_unit>(
        "kerf::listed", queue,
        {tiles.bytes() / std::int64_t{sizeof(ListedTile)}, Core::threads,
         TiledKernel<T, Core>::scratch_bytes},
        ListedTiles<T, Core>{Listing<T>::of(problem, operands, sizes),
                             tiles.data<const ListedTile>()});
  };
}

/// Every product gets the threads of the largest.
template <class T, int ThreadM, int ThreadN>
struct ListedBlocks {
  static constexpr int threads = 128;

  Listing<T> listing;
  unsigned blocks_m, blocks_n, batch;

  KERF_INLINE void operator()(const Team& team) const {
    team.each_thread([&](int thread) {
      unsigned item = team.index() * threads + thread;
      const std::int64_t row = ThreadM * peel(item, blocks_m);
      const std::int64_t column = ThreadN * peel(item, blocks_n);
      if (item >= batch) return;
      const auto kernel =
          listing.template kernel_for<DirectProduct<T, ThreadM, ThreadN>>(static_cast<int>(item));
      if (row < kernel.m && column < kernel.n) kernel.compute(0, row, column);
    });
  }
};

template <class T, int ThreadM, int ThreadN>
Plan plan_blocks(const Problem& problem, const Queue& queue) {
  using Kernel = ListedBlocks<T, ThreadM, ThreadN>;
  const auto blocks_m = static_cast<unsigned>(ceil_div(problem.m, ThreadM));
  const auto blocks_n = static_cast<unsigned>(ceil_div(problem.n, ThreadN));
  return [=, sizes = copy_to_device(distinct_sizes_of(problem), queue)](const Operands& operands) {
    launch_teams<threads_with(DirectProduct<T, ThreadM, ThreadN>::registers + 8)>(
        "kerf::listed", queue,
        {ceil_div(problem.batch * blocks_m * blocks_n, Kernel::threads), Kernel::threads, 0},
        Kernel{Listing<T>::of(problem, operands, sizes), blocks_m, blocks_n,
               static_cast<unsigned>(problem.batch)});
  };
}

using ListedKernels = Compiled<Plan(const Problem&, const Queue&)>;

template <class T, int Side, int Depth, int ThreadM, int Teams>
ListedKernels::Instance team_tile() {
  return {{{"tile_m", Side}, {"tile_n", Side}, {"by_team", 1}},
          &plan_tiles<T, FmaCore<T, Side, Side, Depth, ThreadM, 4, Teams>>};
}

template <class T, int ThreadM, int ThreadN>
ListedKernels::Instance thread_tile() {
  return {{{"tile_m", ThreadM}, {"tile_n", ThreadN}, {"by_team", 0}},
          &plan_blocks<T, ThreadM, ThreadN>};
}

template <class T>
ListedKernels compile_listed() {
  if constexpr (std::is_floating_point_v<T>) {
    return {team_tile<T, 32, 8, 4, 8>(),
            team_tile < T,
            64,
            16,
            8,
            sizeof(T) == 4 ? 4 : 2 > (),
            thread_tile<T, 1, 4>(),
            thread_tile<T, pack_width<T>, 4>()};
  } else {
    return {team_tile<T, 32, 8, 4, 4>(), thread_tile<T, 1, 4>()};
  }
}

Space listed_space(const Problem& problem, const Device& device, const ListedKernels& kernels) {
  Space space;
  space.axis(kernels.axis());
  space.require("fewer than 2^31 tiles", [=](const Config& c) {
    return ceil_div(problem.m, c.at("tile_m")) * ceil_div(problem.n, c.at("tile_n")) <
           (INT_MAX - 128) / problem.batch;
  });
  // The widest tiles of f64 fit every GPU, but not the 32 KiB that Kokkos 4 gives a CPU's team.
  const bool has_room = problem.type != Scalar::f64 || device.scratch_bytes >= 34 << 10;
  space.require("more team scratch than the device has",
                [=](const Config& c) { return has_room || c.at("tile_m") < 64; });
  // A thread alone keeps nothing in scratch, and a team's tile should not be mostly empty.
  space.prefer([=](const Config& c) {
    return c.at("by_team") == 0 ? std::min(problem.m, problem.n) <= 64
                                : 3 * std::max(problem.m, problem.n) > c.at("tile_m");
  });
  return space;
}

template <class T>
Variant listed_variant_for() {
  static const ListedKernels kernels = compile_listed<T>();
  return {[](const Problem& problem, const Queue& queue) {
            return listed_space(problem, queue.device(), kernels);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, queue);
          }};
}

template <class T>
struct ScaleListed {
  Listing<T> listing;
  int most_k;

  KERF_INLINE void operator()(const Team& team) const {
    const Sizes own = listing.sizes_at(team.index());
    if (own.k > most_k) return;
    const Output<T> c = listing.output_at(team.index(), own.ldc);
    team.each_thread([&](int thread) {
      for (std::int64_t at = thread; at < std::int64_t{own.m} * own.n; at += team.threads())
        c.write(at % own.m + at / own.m * c.ld, Pack<Sum<T>, 1>{}, 1);
    });
  }
};

}  // namespace

Variant listed_variant(Scalar type) {
  return visit(type, [](auto element) { return listed_variant_for<decltype(element)>(); });
}

Plan plan_scaling_listed(const Problem& problem, int most_k, const Queue& queue) {
  if (problem.m == 0 || problem.n == 0 || problem.batch == 0) return [](const Operands&) {};
  return [=, sizes = copy_to_device(distinct_sizes_of(problem), queue)](const Operands& x) {
    visit(problem.type, [&](auto element) {
      using T = decltype(element);
      launch_teams<1024>(
          "kerf::scale", queue, {problem.batch, 128, 0},
          ScaleListed<T>{Listing<T>::of(problem, {{}, nullptr, nullptr, x.beta, x.c}, sizes),
                         most_k});
    });
  };
}

}  // namespace kerf::gemm
