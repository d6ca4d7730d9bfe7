#pragma once

#include "kernels/gemm/cuda/mma_atoms.hpp"
#include "kernels/gemm/cuda/mma_kernels.hpp"

namespace kerf::gemm::mma {

/// What a team's first warps do with panels in shared memory, however those got there. With few
/// columns a tile is thin and deep, and the warps divide k, so that A streams through once.
template <class Atom, int TileM, int TileN, int DepthBytes, int WarpsM, int WarpsN, int WarpsK>
struct Tile {
  using T = typename Atom::Element;
  using Number = typename Atom::Number;
  static constexpr int m = TileM, n = TileN, k = DepthBytes / sizeof(T);
  static constexpr int warps = WarpsM * WarpsN * WarpsK, threads = 32 * warps;
  static constexpr int blocks_m = TileM / WarpsM / 16, blocks_n = TileN / WarpsN / 8;
  using Sums = Fragments<Number, blocks_m, blocks_n>;
  static_assert(k / WarpsK % Atom::depth == 0);

  const Arguments& p;
  int warp = static_cast<int>(threadIdx.x / 32);
  int warp_row = warp % WarpsM * blocks_m * 16;
  int warp_column = warp / WarpsM % WarpsN * blocks_n * 8;
  int warp_k = warp / (WarpsM * WarpsN);

  template <class Function>
  static Kernel described(Function* function, int teams) {
    return {
        reinterpret_cast<const void*>(function), m, n, k, threads, teams, sizeof(Number), WarpsK};
  }

  KERF_DEVICE static void sync() { asm volatile("bar.sync 1, %0;" ::"n"(threads) : "memory"); }

  template <int Eights>
  KERF_DEVICE PanelView view_of(const Panels& input, const char* panel, int outer) const {
    const bool by_k = input.is_k_contiguous != 0;
    constexpr int next = sizeof(T);
    PanelView view{panel, by_k ? input.pitch : next, by_k ? next : input.pitch, by_k};
    view.start = view.at(outer, warp_k * (k / WarpsK));
    view.start = Atom::template lane_start<Eights>(view);
    return view;
  }

  KERF_DEVICE void multiply(Sums& sums, const char* stage) const {
    const PanelView a = view_of<2>(p.a, stage, warp_row);
    const PanelView b = view_of<1>(p.b, stage + p.a.bytes, warp_column);
    KERF_UNROLL
    for (int l = 0; l < k / WarpsK; l += Atom::depth) {
      typename Atom::template Operand<1> right[blocks_n];
      KERF_UNROLL
      for (int j = 0; j < blocks_n; ++j) right[j] = Atom::template load<1>(b, 8 * j, l);
      KERF_UNROLL
      for (int i = 0; i < blocks_m; ++i) {
        const auto left = Atom::template load<2>(a, 16 * i, l);
        KERF_UNROLL
        for (int j = 0; j < blocks_n; ++j) Atom::multiply(sums.at[i][j], left, right[j]);
      }
    }
  }

  template <class Part>
  KERF_DEVICE void write(Part& sums, const Piece& piece, const TilePlace& place, int row,
                         int column) const {
    const Schedule& schedule = p.schedule;
    constexpr int parts = m * n * sizeof(Number) / (32 * sizeof(Part));
    if (piece.end - piece.first < schedule.steps &&
        !sums.join(schedule, piece.tile - schedule.whole_tiles, blockIdx.x, warp, parts))
      return;
    const Patch<T> patch(p.c, place.matrix, place.row * m + row, place.column * n + column);
    patch.scale(sums);
    patch.store(sums);
  }

  /// The warps along k add up in shared memory, and each finishes its own blocks of the tile.
  KERF_DEVICE void add_warps_and_write(Sums& sums, const Piece& piece, const TilePlace& place,
                                       char* scratch) const {
    constexpr int across = n / 8, blocks = m / 16 * across, each = ceil_div(blocks, warps);
    using Block = typename Sums::Block;
    Block* const all = reinterpret_cast<Block*>(scratch) + lane_index();
    Block* const own = all + 32 * (warp_k * blocks + warp_row / 16 * across + warp_column / 8);
    sums.each_block([&](const Block& block, int number) {
      own[32 * (number / blocks_n * across + number % blocks_n)] = block;
    });
    sync();
    const int first = warp * each;
    Fragments<Number, 1, each> total{};
    if (first < blocks) {
      KERF_UNROLL
      for (int l = 0; l < WarpsK; ++l) {
        total.add([&](int number) { return all[32 * (l * blocks + first + number)]; });
      }
    }
    sync();
    if (first < blocks) write(total, piece, place, first / across * 16, first % across * 8);
  }

  /// `scratch` is for the warps along k, if there are several.
  KERF_DEVICE void finish(Sums& sums, const Piece& piece, const TilePlace& place,
                          char* scratch) const {
    if constexpr (WarpsK == 1) {
      write(sums, piece, place, warp_row, warp_column);
    } else {
      add_warps_and_write(sums, piece, place, scratch);
    }
  }
};

}  // namespace kerf::gemm::mma
