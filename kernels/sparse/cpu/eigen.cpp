// A CPU's baseline: Eigen's product of a mapped CSR matrix.

// GCC 12 mistakes its own AVX-512 headers for reading uninitialised values.
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <Eigen/SparseCore>
#include <complex>

#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {
namespace {

template <class Number>
Number number_of(c128 factor) {
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<Number>(factor.re);
  } else {
    return Number(std::complex(factor.re, factor.im));
  }
}

template <class Number, class Index, int Order>
void multiply(const Problem& p, const UniformIndices& indices, const Operands& operands) {
  using Matrix = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic, Order>;
  using Stride = Eigen::OuterStride<>;
  const Eigen::Map<const Eigen::SparseMatrix<Number, Eigen::RowMajor, Index>> a(
      p.a.rows, p.a.cols, p.a.nnz, static_cast<const Index*>(indices.offsets),
      static_cast<const Index*>(indices.columns), static_cast<const Number*>(operands.values));
  const Eigen::Map<const Matrix, 0, Stride> x(static_cast<const Number*>(operands.x), p.a.cols,
                                              p.columns, Stride(p.ldx));
  Eigen::Map<Matrix, 0, Stride> y(static_cast<Number*>(operands.y), p.a.rows, p.columns,
                                  Stride(p.ldy));
  if (is_zero(operands.beta)) {
    y.setZero();
  } else {
    y *= number_of<Number>(operands.beta);
  }
  // The public operators would scale a copy of A, or build the product in a temporary.
  Eigen::internal::sparse_time_dense_product(a, x, y, number_of<Number>(operands.alpha));
}

template <class Number>
Plan prepare(const Problem& problem, const Config& /*config*/, const Queue& queue) {
  const UniformIndices indices(problem.a, queue);
  constexpr int rows = Eigen::RowMajor;
  constexpr int columns = Eigen::ColMajor;
  auto* product =
      problem.is_row_major ? multiply<Number, int, rows> : multiply<Number, int, columns>;
  if (indices.is_wide) {
    product = problem.is_row_major ? multiply<Number, long, rows> : multiply<Number, long, columns>;
  }
  return {[=](const Operands& operands) { product(problem, indices, operands); }};
}

}  // namespace

Variant vendor_variant(Scalar type) {
  auto* plan = visit_type(type, []<class T>(T) {
    if constexpr (is_complex<T>) {
      return prepare<std::complex<decltype(T::re)>>;
    } else {
      return prepare<T>;
    }
  });
  return {[](const Problem&, const Queue&) { return Space(); }, plan,
          [] {
            return "Eigen " + std::to_string(EIGEN_WORLD_VERSION) + "." +
                   std::to_string(EIGEN_MAJOR_VERSION) + "." + std::to_string(EIGEN_MINOR_VERSION);
          }};
}

}  // namespace kerf::sparse
