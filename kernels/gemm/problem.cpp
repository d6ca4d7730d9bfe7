#include "kernels/gemm/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

// Leaves byte offsets, and the sums of a few of them, far from overflow.
constexpr double most_elements = 0x1p52;

void check_storage(const Storage& storage, std::int64_t batch, char name) {
  if (storage.ld < std::max<std::int64_t>(storage.rows, 1)) {
    throw InputError(fmt::format("ld{}={} is less than the {} rows of the stored matrix", name,
                                 storage.ld, std::max<std::int64_t>(storage.rows, 1)));
  }
  const auto product = [](std::int64_t left, std::int64_t right) {
    return static_cast<double>(left) * static_cast<double>(right);
  };
  if (product(storage.ld, storage.columns) + product(storage.stride, batch) > most_elements) {
    throw InputError(fmt::format("matrix {} is too large for any memory", name));
  }
}

/// The matrices may follow each other, or share columns as the heads of an attention layer do.
bool is_disjoint(const Storage& c, std::int64_t batch) {
  return batch <= 1 || c.stride >= c.span(1) ||
         (c.stride >= c.rows && c.ld >= c.stride * (batch - 1) + c.rows);
}

void check_listed(const Problem& p) {
  if (p.has_f8_inputs) throw InputError("a batch of f8 must be strided");
  if (p.align != 16) throw InputError("a batch of pointers takes no align");
  if (std::max({p.m, p.n, p.k, p.lda, p.ldb, p.ldc}) > 1 << 30 || p.batch > 1 << 27)
    throw InputError("a batch of pointers has at most 2^27 products, with sizes up to 2^30");
}

}  // namespace

Storage Problem::a() const {
  return trans_a == Op::none ? Storage{m, k, lda, stride_a} : Storage{k, m, lda, stride_a};
}

Storage Problem::b() const {
  return trans_b == Op::none ? Storage{k, n, ldb, stride_b} : Storage{n, k, ldb, stride_b};
}

int Problem::alignment_class() const {
  std::int64_t bytes = align;
  for (const std::int64_t step : {lda, ldb, stride_a, stride_b})
    bytes = std::gcd(bytes, step % 16 * input_bytes());
  for (const std::int64_t step : {ldc, stride_c})
    bytes = std::gcd(bytes, step % 16 * size_of(type));
  return static_cast<int>(bytes);
}

Problem canonical(Problem problem) {
  if (!is_complex_type(problem.type)) {
    if (problem.trans_a == Op::adjoint) problem.trans_a = Op::transpose;
    if (problem.trans_b == Op::adjoint) problem.trans_b = Op::transpose;
  }
  if (problem.batch <= 1 || problem.is_listed())
    problem.stride_a = problem.stride_b = problem.stride_c = 0;
  if (problem.align < size_of(problem.type) || !std::has_single_bit<unsigned>(problem.align)) {
    throw InputError(fmt::format("align={} is not a power of two of at least {} bytes, as {} needs",
                                 problem.align, size_of(problem.type), to_text(problem.type)));
  }
  problem.align = std::min(problem.align, 16);
  check_storage(problem.a(), problem.batch, 'a');
  check_storage(problem.b(), problem.batch, 'b');
  check_storage(problem.c(), problem.batch, 'c');
  if (problem.accuracy != Accuracy::strict && problem.type != Scalar::f32)
    throw InputError("only f32 has an accuracy other than strict");
  if (problem.is_listed()) {
    check_listed(problem);
  } else if (!is_disjoint(problem.c(), problem.batch)) {
    throw InputError(fmt::format("stride_c={} makes the matrices of C overlap", problem.stride_c));
  }
  return problem;
}

}  // namespace kerf::gemm
