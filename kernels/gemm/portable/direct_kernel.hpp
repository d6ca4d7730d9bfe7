#pragma once

#include "kernels/gemm/portable/operands.hpp"
#include "kernels/portable/launch.hpp"

namespace kerf::gemm {

/// One thread computes a block of C straight from memory.
template <class T, int ThreadM, int ThreadN>
struct DirectProduct {
  /// This many columns of A are loaded before any is used, to keep memory busy.
  static constexpr int depth = built_for_gpu ? 4 : 1;
  static constexpr int registers = 44 + ThreadM * (ThreadN * sizeof(Sum<T>) + 4 * sizeof(T)) / 3;

  Input<T> a, b;
  Output<T> c;
  std::int64_t m, n, k;

  template <class LoadRows>
  KERF_INLINE void multiply(const T* left, const T* right, int columns, const LoadRows& load_rows,
                            Pack<Sum<T>, ThreadM> (&sums)[ThreadN]) const {
    const auto add_step = [&](const Pack<T, ThreadM>& rows, const T* row_of_b) {
      KERF_UNROLL
      for (int j = 0; j < ThreadN; ++j) {
        const Sum<T> factor = b.value_of(row_of_b[at_most(columns - 1, j) * b.outer_step()]);
        KERF_UNROLL
        for (int i = 0; i < ThreadM; ++i) add_product(sums[j][i], a.value_of(rows[i]), factor);
      }
    };
    for (std::int64_t k_left = k; k_left > 0; k_left -= depth) {
      Pack<T, ThreadM> rows[depth];
      KERF_UNROLL
      for (int l = 0; l < depth; ++l) {
        rows[l] = load_rows(left + at_most(l, k_left - 1) * a.k_step());
      }
      KERF_UNROLL
      for (int l = 0; l < depth; ++l) {
        if (l < k_left) add_step(rows[l], right + l * b.k_step());
      }
      left += depth * a.k_step();
      right += depth * b.k_step();
    }
  }

  KERF_INLINE void compute(std::int64_t matrix, std::int64_t row, std::int64_t column) const {
    const int rows = at_most(ThreadM, m - row);
    const int columns = at_most(ThreadN, n - column);
    const T* left = a.at(matrix, row, 0);
    const T* right = b.at(matrix, column, 0);

    Pack<Sum<T>, ThreadM> sums[ThreadN] = {};
    if (rows == ThreadM && a.is_aligned && !a.is_k_contiguous) {
      multiply(
          left, right, columns, [](const T* at) { return load_aligned<ThreadM>(at); }, sums);
    } else {
      const auto gather = [&](const T* at) {
        Pack<T, ThreadM> pack;
        KERF_UNROLL
        for (int i = 0; i < ThreadM; ++i) pack[i] = at[at_most(rows - 1, i) * a.outer_step()];
        return pack;
      };
      multiply(left, right, columns, gather, sums);
    }
    KERF_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      if (j < columns) c.write(c.offset(0, matrix, row, column + j), sums[j], rows);
    }
  }
};

}  // namespace kerf::gemm
