#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/integers.hpp"
#include "kernels/portable/pack.hpp"

// The operands as kernels see them.
namespace kerf::gemm {

/// op(A) or op(B). Calling the m of one and the n of the other "outer" makes them alike.
template <class T>
struct Input {
  const T* data;
  std::int64_t ld, stride;
  bool is_k_contiguous;
  bool is_conjugated;
  bool is_aligned;  ///< Every stored column starts on a 16-byte boundary.

  static Input a(const Problem& problem, const Operands& operands) {
    return of(operands.a, problem.lda, problem.stride_a, problem.trans_a != Op::none,
              problem.trans_a);
  }

  static Input b(const Problem& problem, const Operands& operands) {
    return of(operands.b, problem.ldb, problem.stride_b, problem.trans_b == Op::none,
              problem.trans_b);
  }

  [[nodiscard]] KERF_INLINE std::int64_t outer_step() const { return is_k_contiguous ? ld : 1; }
  [[nodiscard]] KERF_INLINE std::int64_t k_step() const { return is_k_contiguous ? 1 : ld; }

  [[nodiscard]] KERF_INLINE const T* at(std::int64_t matrix, std::int64_t outer,
                                        std::int64_t k) const {
    return data + matrix * stride + outer * outer_step() + k * k_step();
  }

  [[nodiscard]] KERF_INLINE Sum<T> value_of(T stored) const {
    return conjugate_if(is_conjugated, widen(stored));
  }

 private:
  static Input of(const void* address, std::int64_t ld, std::int64_t stride, bool is_k_contiguous,
                  Op op) {
    const auto* data = static_cast<const T*>(address);
    return {data,
            ld,
            stride,
            is_k_contiguous,
            op == Op::adjoint,
            is_pack_aligned<pack_width<T>>(data) && (ld | stride) % pack_width<T> == 0};
  }
};

/// Where sums go: scaled into C, or as they are into the workspace of a SplitK.
template <class T>
struct Output {
  T* c;
  Sum<T>* workspace;
  std::int64_t ld, stride, slice_stride;
  Sum<T> alpha, beta;
  bool reads_c;

  static Output to(const Problem& problem, const Operands& operands, void* workspace = nullptr) {
    const bool is_split = workspace != nullptr;
    const bool has_beta = operands.beta.re != 0 || (is_complex<T> && operands.beta.im != 0);
    return {
        static_cast<T*>(operands.c),           static_cast<Sum<T>*>(workspace),
        is_split ? problem.m : problem.ldc,    is_split ? problem.m * problem.n : problem.stride_c,
        problem.m * problem.n * problem.batch, factor_as<T>(operands.alpha),
        factor_as<T>(operands.beta),           has_beta};
  }

  [[nodiscard]] KERF_INLINE std::int64_t offset(int slice, std::int64_t matrix, std::int64_t row,
                                                std::int64_t column) const {
    return slice * slice_stride + matrix * stride + column * ld + row;
  }

  /// Writes the first `valid` of the sums, which are neighbours in memory.
  template <int Width>
  KERF_INLINE void write(std::int64_t offset, Pack<Sum<T>, Width> sums, int valid) const {
    if (workspace != nullptr) return store(workspace + offset, sums, valid);
    KERF_UNROLL
    for (int i = 0; i < Width; ++i) sums[i] = alpha * sums[i];
    if (reads_c) {
      const auto old = load<Width>(c + offset, valid);
      KERF_UNROLL
      for (int i = 0; i < Width; ++i) add_product(sums[i], beta, widen(old[i]));
    }
    Pack<T, Width> result;
    KERF_UNROLL
    for (int i = 0; i < Width; ++i) result[i] = narrow<T>(sums[i]);
    store(c + offset, result, valid);
  }
};

}  // namespace kerf::gemm
