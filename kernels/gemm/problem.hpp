#pragma once

#include <compare>
#include <cstdint>

#include "kernels/scalar.hpp"
#include "kernels/storage.hpp"

namespace kerf::gemm {

enum class Op { none, transpose, adjoint };

/// C = alpha op(A) op(B) + beta C, for each of `batch` matrices. C is m x n.
struct Problem {
  Scalar type = Scalar::f64;
  std::int64_t m = 0, n = 0, k = 0, batch = 1;
  Op trans_a = Op::none, trans_b = Op::none;
  std::int64_t lda = 1, ldb = 1, ldc = 1;
  std::int64_t stride_a = 0, stride_b = 0, stride_c = 0;
  /// Selects what is timed and looked up. Every plan computes with any beta.
  bool beta_is_zero = true;
  /// The three pointers are multiples of this many bytes: a power of two, at most 16.
  int align = 16;
  bool deterministic = false;

  auto operator<=>(const Problem&) const = default;  // NOLINT(modernize-use-nullptr)

  [[nodiscard]] Storage a() const;
  [[nodiscard]] Storage b() const;
  [[nodiscard]] Storage c() const { return {m, n, ldc, stride_c}; }

  /// Whether there is anything to multiply.
  [[nodiscard]] bool has_products() const { return m > 0 && n > 0 && k > 0 && batch > 0; }

  /// The bytes that every column of every matrix is aligned to, at most 16.
  [[nodiscard]] int alignment_class() const;
};

/// The one spelling of an equivalent problem. Throws InputError for an impossible one.
Problem canonical(Problem problem);

}  // namespace kerf::gemm
