#pragma once

#include "kernels/gemm/cuda/result.hpp"
#include "kernels/gemm/cuda/schedule.hpp"
#include "kernels/portable/pack.hpp"

#define KERF_DEVICE __device__ __forceinline__

// A warp's sums as tensor cores leave them, and their way into C.
namespace kerf::gemm {

KERF_DEVICE int lane_index() { return static_cast<int>(threadIdx.x % 32); }

/// Two floats rounded to T, the first in the low half.
template <class T>
KERF_DEVICE unsigned narrow_pair(float low, float high) {
  unsigned pair;
  if constexpr (std::is_same_v<T, f16>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
}

template <class T, class Number>
KERF_DEVICE T rounded(Number sum) {
  if constexpr (sizeof(T) == 2) {
    return {static_cast<std::uint16_t>(narrow_pair<T>(sum, 0))};
  } else {
    return static_cast<T>(sum);
  }
}

/// M x N blocks of 16 x 8. In each, lane 4g + t holds rows g and g + 8 of columns 2t and 2t + 1.
template <class Number, int M, int N>
struct Fragments {
  using Block = Pack<Number, 4>;

  Block at[M][N];

  /// Calls `work(block, number)`.
  template <class Work>
  KERF_DEVICE void each_block(const Work& work) {
    KERF_UNROLL
    for (int i = 0; i < M; ++i) {
      KERF_UNROLL
      for (int j = 0; j < N; ++j) work(at[i][j], i * N + j);
    }
  }

  KERF_DEVICE void clear() {
    each_block([](Block& block, int) { block = {}; });
  }

  /// Adds `block_at(number)` to each block.
  template <class BlockAt>
  KERF_DEVICE void add(const BlockAt& block_at) {
    each_block([&](Block& block, int number) {
      const Block other = block_at(number);
      KERF_UNROLL
      for (int e = 0; e < 4; ++e) block[e] += other[e];
    });
  }

  /// Of the warps that hold this part of a shared tile, the last to arrive gets the total and
  /// true. It adds in the workers' order, so every run gives the same bits, and no warp waits.
  KERF_DEVICE bool join(const Schedule& schedule, int shared_tile, int worker, int part,
                        int parts) {
    const int first = schedule.owner_of(shared_tile * schedule.steps);
    const int last = schedule.owner_of((shared_tile + 1) * schedule.steps - 1);
    const auto slot_of = [&](int owner) {
      const std::int64_t slot = std::int64_t{owner + shared_tile} * parts + part;
      return static_cast<Block*>(schedule.partial_sums) + slot * (32 * M * N) + lane_index();
    };
    Block* const own = slot_of(worker);
    each_block([&](const Block& block, int number) { own[32 * number] = block; });
    __syncwarp();
    unsigned earlier = 0;
    if (lane_index() == 0) {
      // It wraps to zero at the last arrival, ready for the next run.
      asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                   : "=r"(earlier)
                   : "l"(schedule.arrivals + shared_tile * parts + part), "r"(last - first)
                   : "memory");
    }
    __syncwarp();
    if (__shfl_sync(~0U, earlier, 0) != last - first) return false;
    clear();
    constexpr int at_once = M * N <= 2 ? 4 : 1;
#pragma unroll at_once
    for (int owner = first; owner <= last; ++owner) {
      const Block* const other = slot_of(owner);
      add([&](int number) { return other[32 * number]; });
    }
    return true;
  }
};

/// The part of C that a warp's fragments cover. If `IsTurned`, they hold its transpose.
template <class T, bool IsTurned = false>
class Patch {
 public:
  KERF_DEVICE Patch(const Result& result, int matrix, int row, int column) : result_(result) {
    (IsTurned ? column : row) += lane_index() / 4;
    (IsTurned ? row : column) += lane_index() % 4 * 2;
    first_ = static_cast<T*>(result.c) + matrix * result.stride + column * result.ld + row;
    (IsTurned ? columns_ : rows_) = result.m - row;
    (IsTurned ? rows_ : columns_) = result.n - column;
  }

  /// sums = alpha sums + beta C. With no store among them, the loads overlap.
  template <class Number, int M, int N>
  KERF_DEVICE void scale(Fragments<Number, M, N>& sums) const {
    const auto alpha = static_cast<Number>(result_.alpha);
    const auto beta = static_cast<Number>(result_.beta);
    each(sums, [&](Number& sum, const T*, bool) { sum *= alpha; });
    if (result_.beta == 0) return;
    each(sums, [&](Number& sum, const T* element, bool exists) {
      sum += beta * widen(exists ? *element : T{});
    });
  }

  template <class Number, int M, int N>
  KERF_DEVICE void store(Fragments<Number, M, N>& sums) const {
    each(sums, [&](Number sum, T* element, bool exists) {
      const T value = rounded<T>(sum);
      if (exists) *element = value;
    });
  }

 private:
  template <class Number, int M, int N, class Work>
  KERF_DEVICE void each(Fragments<Number, M, N>& sums, const Work& work) const {
    T* line = first_;
    KERF_UNROLL
    for (int j = 0; j < 2 * N; ++j) {
      KERF_UNROLL
      for (int i = 0; i < 2 * M; ++i) {
        work(sums.at[i / 2][j / 2][i % 2 * 2 + j % 2], line + 8 * i * (IsTurned ? result_.ld : 1),
             8 * i < rows_ && j / 2 * 8 + j % 2 < columns_);
      }
      line += (j % 2 == 0 ? 1 : 7) * (IsTurned ? 1 : result_.ld);
      // Or the compiler works out every column's address first, and runs out of registers.
      asm("" : "+l"(line));
      __builtin_assume(__isGlobal(line));
    }
  }

  const Result& result_;
  T* first_;
  int rows_, columns_;
};

}  // namespace kerf::gemm
