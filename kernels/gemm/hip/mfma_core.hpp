#pragma once

#include "kernels/portable/pack.hpp"

namespace kerf::gemm {

/// A TiledKernel's core on CDNA's 16 x 16 matrix instructions. Each 64-lane wavefront computes
/// WaveM x WaveN of the tile.
///
/// An instruction takes row `lane % 16` of its first operand and column `lane % 16` of its second
/// from each lane, `Instruction::k_per_lane` consecutive steps of k for each 16 lanes, and leaves
/// four rows of column `lane % 16` of the product in each lane. Two choices fit that to C:
///  - the operands are swapped, so that the lanes run down a column of C;
///  - a lane's neighbouring rows go to different instructions, so that it loads and stores packs.
///
/// `Instruction::apply(sums, lane, first, second)` gets functions from a lane to its operand. The
/// hardware needs only the calling lane's; the CPU's stand-in in the tests reads all of them.
template <class T, class Instruction, int TileM, int TileN, int TileK, int WaveM, int WaveN>
class MfmaCore {
 public:
  using Staged = T;
  static constexpr int tile_m = TileM, tile_n = TileN, tile_k = TileK;
  static constexpr int threads = 64 * (TileM / WaveM) * (TileN / WaveN);
  static constexpr int teams_per_unit = 1;

  KERF_INLINE void clear() { *this = {}; }

  template <int PitchA, int PitchB>
  KERF_INLINE void multiply(const T* a, const T* b, int thread) {
    a += wave_row(thread);
    b += wave_column(thread);
    KERF_UNROLL
    for (int k = 0; k < TileK; k += 4 * k_per_lane) {
      KERF_UNROLL
      for (int j = 0; j < blocks_n; ++j) {
        KERF_UNROLL
        for (int i = 0; i < blocks_m; ++i) {
          Instruction::apply(
              sums_[j][i], thread % 64,
              [&](int lane) { return operand<blocks_n, PitchB>(b + k * PitchB, j, lane); },
              [&](int lane) { return operand<blocks_m, PitchA>(a + k * PitchA, i, lane); });
        }
      }
    }
  }

  template <class Write>
  KERF_INLINE void finish(int thread, const Write& write) const {
    const int group = thread % 64 / 16;
    KERF_UNROLL
    for (int j = 0; j < blocks_n; ++j) {
      KERF_UNROLL
      for (int slot = 0; slot < 4; ++slot) {
        // The f64 instruction deals its rows to the lanes in turn; the others in runs of four.
        const int product_row = sizeof(T) == 8 ? group + 4 * slot : 4 * group + slot;
        Pack<Sum<T>, blocks_m> pack;
        KERF_UNROLL
        for (int i = 0; i < blocks_m; ++i) pack[i] = sums_[j][i][slot];
        write(wave_row(thread) + thread % 16 * blocks_m,
              wave_column(thread) + product_row * blocks_n + j, pack);
      }
    }
  }

 private:
  static constexpr int k_per_lane = Instruction::k_per_lane;
  static constexpr int blocks_m = WaveM / 16, blocks_n = WaveN / 16;
  static_assert(TileK % (4 * k_per_lane) == 0);

  KERF_INLINE static int wave_row(int thread) { return thread / 64 % (TileM / WaveM) * WaveM; }
  KERF_INLINE static int wave_column(int thread) { return thread / 64 / (TileM / WaveM) * WaveN; }

  /// The compiler shares each pack's load among the instructions that use its elements.
  template <int Blocks, int Pitch>
  KERF_INLINE static Pack<T, k_per_lane> operand(const T* panel, int block, int lane) {
    const T* first = panel + lane / 16 * k_per_lane * Pitch + lane % 16 * Blocks;
    Pack<T, k_per_lane> steps;
    KERF_UNROLL
    for (int l = 0; l < k_per_lane; ++l) steps[l] = load_aligned<Blocks>(first + l * Pitch)[block];
    return steps;
  }

  Pack<Sum<T>, 4> sums_[blocks_n][blocks_m];
};

}  // namespace kerf::gemm
