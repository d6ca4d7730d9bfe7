#pragma once

#include "kernels/portable/pack.hpp"

namespace kerf::gemm {

/// A TiledKernel's core on plain multiply-adds: each thread owns ThreadM x ThreadN sums, as packs
/// spread evenly over the tile, so that a warp's loads from scratch are contiguous.
template <class T, int TileM, int TileN, int TileK, int ThreadM, int ThreadN, int TeamsPerUnit>
class FmaCore {
 public:
  using Staged = Sum<T>;
  static constexpr int tile_m = TileM, tile_n = TileN, tile_k = TileK;
  static constexpr int threads = (TileM / ThreadM) * (TileN / ThreadN);
  static constexpr int teams_per_unit = TeamsPerUnit;

  KERF_INLINE void clear() { *this = {}; }

  /// Loads run one step ahead of the arithmetic. The last step is held back for the next call,
  /// where it covers the wait for the first loads after the barrier.
  template <int PitchA, int PitchB>
  KERF_INLINE void multiply(const Staged* a, const Staged* b, int thread) {
    a += first_row(thread);
    b += first_column(thread);
    KERF_UNROLL
    for (int step = 0; step < TileK; ++step) {
      Fragments& next = fragments_[step % 2];
      KERF_UNROLL
      for (int i = 0; i < packs_m; ++i) {
        next.a[i] = load_aligned<width>(a + step * PitchA + i * (TileM / packs_m));
      }
      KERF_UNROLL
      for (int j = 0; j < packs_n; ++j) {
        next.b[j] = load_aligned<width>(b + step * PitchB + j * (TileN / packs_n));
      }
      accumulate(fragments_[(step + 1) % 2]);
    }
  }

  /// Calls `write(row, column, pack)` with each pack of sums, which runs down a column.
  template <class Write>
  KERF_INLINE void finish(int thread, const Write& write) {
    accumulate(fragments_[1]);
    KERF_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      const int column = first_column(thread) + j / width * (TileN / packs_n) + j % width;
      KERF_UNROLL
      for (int i = 0; i < packs_m; ++i) {
        write(first_row(thread) + i * (TileM / packs_m), column, sums_[j][i]);
      }
    }
  }

 private:
  static constexpr int width = pack_width<Staged>;
  static constexpr int packs_m = ThreadM / width, packs_n = ThreadN / width;
  static constexpr int warps_m = TileM / ThreadM / 8;
  static_assert(TileK % 2 == 0 && TileM / ThreadM % 8 == 0 && TileN / ThreadN % 4 == 0);

  struct Fragments {
    Pack<Staged> a[packs_m];
    Pack<Staged> b[packs_n];
  };

  // Each 32 threads form 8 x 4, zigzagging so that in any four neighbours two share each pack:
  // NVIDIA's shared memory then serves a 16-byte load in two passes rather than four.
  KERF_INLINE static int first_row(unsigned thread) {
    return width * (thread / 32 % warps_m * 8 + thread / 2 % 8);
  }
  KERF_INLINE static int first_column(unsigned thread) {
    return width * (thread / 32 / warps_m * 4 + thread / 16 % 2 * 2 + thread % 2);
  }

  KERF_INLINE void accumulate(const Fragments& step) {
    KERF_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      KERF_UNROLL
      for (int turn = 0; turn < ThreadM; ++turn) {
        // Back and forth, so that each multiply-add reuses an operand of the one before.
        const int i = j % 2 == 0 ? turn : ThreadM - 1 - turn;
        add_product(sums_[j][i / width][i % width], step.a[i / width][i % width],
                    step.b[j / width][j % width]);
      }
    }
  }

  Pack<Staged> sums_[ThreadN][packs_m];
  Fragments fragments_[2];
};

}  // namespace kerf::gemm
