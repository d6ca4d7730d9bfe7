#pragma once

#include "kernels/portable/launch.hpp"
#include "kernels/sparse/csr.hpp"

namespace kerf::sparse {

/// For each row, and once more after the last, the sum of `weigh(length)` over the rows before it.
template <class Number, class Weigh>
Buffer sums_before_rows(const Csr& csr, Weigh weigh, const Queue& queue) {
  Buffer buffer(queue, (csr.rows + 1) * std::int64_t{sizeof(Number)});
  auto* before = buffer.data<Number>();
  Kokkos::parallel_scan(
      "kerf::row_sums", range(queue, csr.rows + 1),
      KOKKOS_LAMBDA(std::int64_t row, Number & sum, bool is_final) {
        if (is_final) before[row] = sum;
        sum += row < csr.rows ? weigh(csr.length_of(row)) : 0;
      });
  return buffer;
}

}  // namespace kerf::sparse
