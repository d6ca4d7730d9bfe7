#pragma once

#include "kernels/gemm/problem.hpp"
#include "kernels/runtime/gpu/blas.hpp"

namespace kerf::gemm {

inline KERF_BLAS(Operation_t) operation_of(Op op) {
  if (op == Op::none) return KERF_BLAS_CONSTANT(OP_N);
  return op == Op::transpose ? KERF_BLAS_CONSTANT(OP_T) : KERF_BLAS_CONSTANT(OP_C);
}

inline KERF_BLAS(ComputeType_t) compute_type_of(const Problem& problem) {
#if defined(KERF_CUDA)
  if (problem.accuracy == Accuracy::tf32) return CUBLAS_COMPUTE_32F_FAST_TF32;
#endif
  return gpu::compute_type(problem.type);
}

/// AMD's f8 is another format before CDNA 4, so no f8 problem reaches its libraries.
inline gpu::DataType input_type_of(const Problem& problem) {
#if defined(KERF_CUDA)
  if (problem.has_f8_inputs) return CUDA_R_8F_E4M3;
#endif
  return gpu::data_type(problem.type);
}

}  // namespace kerf::gemm
