#include "kernels/gemm/view_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/gemm/key.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

/// A batch of matrices with any strides.
struct Matrices {
  char name;
  std::int64_t rows, columns, row_step, column_step;
  std::optional<std::int64_t> count;  ///< Nothing for a single matrix.
  std::int64_t stride;
  bool is_conjugated = false;

  [[nodiscard]] Matrices transposed() const {
    return {name, columns, rows, column_step, row_step, count, stride, is_conjugated};
  }

  [[nodiscard]] bool is_column_major() const {
    return rows == 0 || columns == 0 || count == 0 ||
           ((rows == 1 || row_step == 1) && (columns == 1 || column_step >= rows));
  }

  /// Of a column-major matrix. Kokkos gives an extent of one any stride.
  [[nodiscard]] std::int64_t ld() const {
    return std::max<std::int64_t>({columns > 1 ? column_step : 0, rows, 1});
  }
};

Matrices matrices_of(char name, const Array& array, Op op, BatchIndex batch_index, Scalar type) {
  const auto& [rank, extents, strides] = array.shape;
  const int first = rank == 3 && batch_index == BatchIndex::first ? 1 : 0;
  Matrices matrices{
      name, extents[first], extents[first + 1], strides[first], strides[first + 1], {}, 0};
  if (rank == 3) {
    matrices.count = extents[first == 1 ? 0 : 2];
    matrices.stride = strides[first == 1 ? 0 : 2];
  }
  if (!matrices.is_column_major() && !matrices.transposed().is_column_major()) {
    throw InputError(fmt::format(
        "{} has neither contiguous rows nor contiguous columns; a batch is LayoutRight with its "
        "index first, or LayoutLeft with BatchIndex::last",
        name));
  }
  matrices.is_conjugated = op == Op::adjoint && is_complex_type(type);
  return op == Op::none ? matrices : matrices.transposed();
}

struct BlasInput {
  Op op;
  std::int64_t ld;
};

BlasInput blas_input(const Matrices& input) {
  if (input.is_column_major() && !input.is_conjugated) return {Op::none, input.ld()};
  if (!input.transposed().is_column_major()) {
    throw InputError(fmt::format("the adjoint of {} needs it in the same layout as C", input.name));
  }
  return {input.is_conjugated ? Op::adjoint : Op::transpose, input.transposed().ld()};
}

void check_extents(const Matrices& a, const Matrices& b, const Matrices& c) {
  if (a.rows != c.rows || b.columns != c.columns || a.columns != b.rows) {
    throw InputError(fmt::format("op(A) is {} x {} and op(B) is {} x {}, but C is {} x {}", a.rows,
                                 a.columns, b.rows, b.columns, c.rows, c.columns));
  }
  for (const Matrices& input : {a, b}) {
    if (input.count && input.count != c.count.value_or(1)) {
      throw InputError(fmt::format("{} has {} matrices, but C has {}", input.name, *input.count,
                                   c.count.value_or(1)));
    }
  }
}

}  // namespace

ViewPlan::ViewPlan(const Queue& queue, const Arrays& arrays, const Table& table,
                   const Options& options)
    : planned_(arrays) {
  Matrices a = matrices_of('A', arrays.a, options.op_a, options.batch_index, arrays.type);
  Matrices b = matrices_of('B', arrays.b, options.op_b, options.batch_index, arrays.type);
  Matrices c = matrices_of('C', arrays.c, Op::none, options.batch_index, arrays.type);
  check_extents(a, b, c);
  // A vector is in both layouts. BLAS conjugates only what it transposes, which then decides.
  const auto needs_swap = [](const Matrices& input) {
    return input.is_conjugated && !input.transposed().is_column_major();
  };
  swaps_inputs_ = !c.is_column_major() ||
                  (c.transposed().is_column_major() && (needs_swap(a) || needs_swap(b)));
  if (swaps_inputs_) {
    a = std::exchange(b, a.transposed()).transposed();
    c = c.transposed();
  }
  const BlasInput left = blas_input(a);
  const BlasInput right = blas_input(b);
  problem_ = canonical(
      {.type = arrays.type,
       .m = c.rows,
       .n = c.columns,
       .k = a.columns,
       .batch = c.count.value_or(1),
       .trans_a = left.op,
       .trans_b = right.op,
       .lda = left.ld,
       .ldb = right.ld,
       .ldc = c.ld(),
       .stride_a = a.stride,
       .stride_b = b.stride,
       .stride_c = c.stride,
       .beta_is_zero = options.beta_is_zero,
       .align = alignment_of(arrays.type, {{}, arrays.a.data, arrays.b.data, {}, arrays.c.data}),
       .deterministic = options.deterministic,
       .accuracy = options.accuracy,
       .has_f8_inputs = arrays.has_f8_inputs});
  plan_ = {problem_, table, queue, options.tuning};
}

void ViewPlan::run(c128 alpha, const Arrays& arrays, c128 beta) const {
  if (arrays.type != planned_.type || arrays.has_f8_inputs != planned_.has_f8_inputs ||
      arrays.a.shape != planned_.a.shape || arrays.b.shape != planned_.b.shape ||
      arrays.c.shape != planned_.c.shape) {
    throw InputError("these Views differ in type, extents or strides from the plan's");
  }
  require_factors_for(arrays.type, alpha, beta);
  const Array& left = swaps_inputs_ ? arrays.b : arrays.a;
  const Array& right = swaps_inputs_ ? arrays.a : arrays.b;
  plan_.run({alpha, left.data, right.data, beta, arrays.c.data});
}

std::string ViewPlan::workload() const { return to_text(problem_); }

}  // namespace kerf::gemm
