#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/scalar.hpp"
#include "kernels/storage.hpp"

namespace kerf::gemm {

enum class Op { none, transpose, adjoint };

/// What the products of f32 may be computed from.
enum class Accuracy {
  strict,  ///< f32 or better.
  tf32,    ///< Inputs cut to 11 bits.
  split,   ///< Several products of narrow parts, about as accurate as f32 for finite inputs.
};

enum class Batching {
  strided,   ///< The matrices are a fixed step apart.
  pointers,  ///< The operands are arrays of their addresses, in device memory.
  varied,    ///< As `pointers`, and each product has its own sizes.
};

/// One product of a batch that is given by pointers.
struct Sizes {
  int m = 0, n = 0, k = 0;
  int lda = 0, ldb = 0, ldc = 0;

  bool operator==(const Sizes&) const = default;
};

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
  Accuracy accuracy = Accuracy::strict;
  bool has_f8_inputs = false;  ///< A and B are then f8, and `type`, C's, is bf16.
  Batching batching = Batching::strided;
  /// Of a varied batch, whose m, n and k are then the largest. See `sizes_of` if it is null.
  std::shared_ptr<const std::vector<Sizes>> sizes;

  auto operator<=>(const Problem&) const = default;  // NOLINT(modernize-use-nullptr)

  [[nodiscard]] Storage a() const;
  [[nodiscard]] Storage b() const;
  [[nodiscard]] Storage c() const { return {m, n, ldc, stride_c}; }

  [[nodiscard]] int input_bytes() const { return has_f8_inputs ? 1 : size_of(type); }
  [[nodiscard]] bool is_listed() const { return batching != Batching::strided; }

  /// Whether there is anything to multiply.
  [[nodiscard]] bool has_products() const { return m > 0 && n > 0 && k > 0 && batch > 0; }

  /// The bytes that every column of every matrix is aligned to, at most 16.
  [[nodiscard]] int alignment_class() const;
};

/// The one spelling of an equivalent problem. Throws InputError for an impossible one.
Problem canonical(Problem problem);

}  // namespace kerf::gemm
