#pragma once

#include "kernels/gemm/problem.hpp"
#include "kernels/runtime/gpu/blas.hpp"

namespace kerf::gemm {

inline KERF_BLAS(Operation_t) operation_of(Op op) {
  if (op == Op::none) return KERF_BLAS_CONSTANT(OP_N);
  return op == Op::transpose ? KERF_BLAS_CONSTANT(OP_T) : KERF_BLAS_CONSTANT(OP_C);
}

}  // namespace kerf::gemm
