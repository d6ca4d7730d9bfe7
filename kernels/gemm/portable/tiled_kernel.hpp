#pragma once

#include "kernels/gemm/portable/panel_loader.hpp"
#include "kernels/gemm/portable/tiled_space.hpp"
#include "kernels/gemm/split_k.hpp"
#include "kernels/portable/compiled.hpp"
#include "kernels/portable/launch.hpp"

namespace kerf::gemm {

/// Each team computes one tile of C from double-buffered panels in scratch. A Core is one
/// thread's part of that: it holds sums, multiplies a pair of panels, and hands its sums over.
template <class T, class Core>
struct TiledKernel {
  using Staged = typename Core::Staged;
  using LoaderA = PanelLoader<T, Staged, Core::tile_m, Core::tile_k, Core::threads>;
  using LoaderB = PanelLoader<T, Staged, Core::tile_n, Core::tile_k, Core::threads>;
  static constexpr int stage_elements = LoaderA::panel_elements + LoaderB::panel_elements;
  static constexpr int scratch_bytes = 2 * stage_elements * sizeof(Staged);

  Input<T> a, b;
  Output<T> c;
  std::int64_t m, n, k;
  TileGrid grid;

  struct Registers {
    LoaderA a;
    LoaderB b;
    Core core;
  };

  struct Place {
    std::int64_t row, column;
    int slice, matrix;
  };

  /// Tiles are walked in bands of columns, so that teams running together share their panels.
  [[nodiscard]] KERF_INLINE Place place_of(unsigned team) const {
    constexpr unsigned band = 8;
    unsigned tile = peel(team, grid.tiles_m * grid.tiles_n);
    const unsigned slice = peel(team, grid.slices);
    unsigned in_band = peel(tile, band * at_most(0x1FFFFFFFU, grid.tiles_m));
    const unsigned column = tile * band + peel(in_band, at_most(band, grid.tiles_n - tile * band));
    return {std::int64_t{in_band} * Core::tile_m, std::int64_t{column} * Core::tile_n,
            static_cast<int>(slice), static_cast<int>(team)};
  }

  KERF_INLINE void operator()(const Team& team) const {
    const Place place = place_of(team.index());
    const std::int64_t first_k = std::int64_t{place.slice} * grid.slice_depth;
    compute(team, place, first_k, at_most(grid.slice_depth, k - first_k));
  }

  KERF_INLINE void compute(const Team& team, const Place& place, std::int64_t first_k,
                           int k_left) const {
    const int rows = at_most(Core::tile_m, m - place.row);
    const int columns = at_most(Core::tile_n, n - place.column);
    auto* const scratch = team.scratch<Staged>();

    PerThread<Registers, Core::threads> registers;
    const auto fetch = [&](int thread) {
      registers[thread].a.fetch(a, rows, k_left, thread);
      registers[thread].b.fetch(b, columns, k_left, thread);
    };
    const auto store = [&](int stage, int thread) {
      registers[thread].a.store(a, scratch + stage, thread);
      registers[thread].b.store(b, scratch + stage + LoaderA::panel_elements, thread);
    };

    team.each_thread([&](int thread) {
      registers[thread].a.start(a, a.at(place.matrix, place.row, first_k), thread);
      registers[thread].b.start(b, b.at(place.matrix, place.column, first_k), thread);
      registers[thread].core.clear();
      fetch(thread);
      store(0, thread);
    });
    for (int stage = 0; k_left > 0; stage = stage_elements - stage) {
      team.barrier();
      k_left -= Core::tile_k;
      team.each_thread([&](int thread) {
        if (k_left > 0) fetch(thread);
        registers[thread].core.template multiply<LoaderA::pitch, LoaderB::pitch>(
            scratch + stage, scratch + stage + LoaderA::panel_elements, thread);
        if (k_left > 0) store(stage_elements - stage, thread);
      });
    }

    const std::int64_t corner = c.offset(place.slice, place.matrix, place.row, place.column);
    team.each_thread([&](int thread) {
      registers[thread].core.finish(thread, [&](int row, int column, const auto& sums) {
        if (column < columns) c.write(corner + row + column * c.ld, sums, rows - row);
      });
    });
  }
};

template <class T, class Core>
Plan plan_tiled(const Problem& problem, const Config& config, const Queue& queue) {
  using Kernel = TiledKernel<T, Core>;
  const TileGrid grid = tile_grid(problem, config);
  const SplitK split(problem, static_cast<int>(grid.slices), queue);
  return [=](const Operands& operands) {
    launch_teams<Core::threads * Core::teams_per_unit>(
        "kerf::tiled", queue,
        {problem.batch * grid.tiles_m * grid.tiles_n * grid.slices, Core::threads,
         Kernel::scratch_bytes},
        Kernel{Input<T>::a(problem, operands), Input<T>::b(problem, operands),
               Output<T>::to(problem, operands, split.workspace()), problem.m, problem.n, problem.k,
               grid});
    split.finish(operands);
  };
}

using TiledKernels = Compiled<Plan(const Problem&, const Config&, const Queue&)>;

template <class T, class Core>
TiledKernels::Instance tiled_instance() {
  return {{{"tile_m", Core::tile_m},
           {"tile_n", Core::tile_n},
           {"tile_k", Core::tile_k},
           {"threads", Core::threads}},
          &plan_tiled<T, Core>};
}

}  // namespace kerf::gemm
