#pragma once

#include "kernels/scalar.hpp"
#include "kernels/sparse/survey.hpp"
#include "kernels/storage.hpp"

namespace kerf::sparse {

/// Y = alpha A X + beta Y, where X and Y are dense and have `columns` columns.
struct Problem {
  Scalar type = Scalar::f64;
  Csr a;  ///< Its pointers are set only when a plan is prepared.
  Survey survey;
  bool is_spmm = false;
  std::int64_t columns = 1;
  bool is_row_major = false;
  /// The steps from one column of X or Y to the next, or one row if they are row-major.
  std::int64_t ldx = 1, ldy = 1;
  /// Selects what is timed and looked up. Every plan computes with any beta.
  bool beta_is_zero = true;
  bool deterministic = false;
  std::int64_t calls = 0;  ///< That the set-up must pay for itself in; 0 for no limit.

  [[nodiscard]] Storage x() const { return dense(a.cols, ldx); }
  [[nodiscard]] Storage y() const { return dense(a.rows, ldy); }

  [[nodiscard]] bool is_vector() const { return columns == 1 && !is_row_major; }
  [[nodiscard]] bool has_products() const { return a.nnz > 0 && columns > 0; }
  [[nodiscard]] std::int64_t mean_row() const { return ceil_div(a.nnz, a.rows > 0 ? a.rows : 1); }

  void pack_dense() {
    ldx = x().rows > 0 ? x().rows : 1;
    ldy = y().rows > 0 ? y().rows : 1;
  }

 private:
  [[nodiscard]] Storage dense(std::int64_t rows, std::int64_t ld) const {
    return is_row_major ? Storage{columns, rows, ld, 0} : Storage{rows, columns, ld, 0};
  }
};

/// Calls `visitor` with a value of one of the types that sparse products have.
template <class Visitor>
auto visit_type(Scalar type, const Visitor& visitor) {
  return visit(type, [&](auto element) { return visitor(Sum<decltype(element)>{}); });
}

}  // namespace kerf::sparse
