#pragma once

// cuBLAS and hipBLAS under one set of names, with the handles that plans share.

#include "kernels/runtime/gpu/api.hpp"
#include "kernels/scalar.hpp"

#if defined(KERF_CUDA)
#include <cublas_v2.h>

#include "kernels/runtime/cuda/late.hpp"
#define KERF_BLAS(name) cublas##name
#define KERF_BLAS_CALL(name) KERF_LATE("cublas", CUBLAS_VER_MAJOR, cublas##name)
#define KERF_BLAS_CONSTANT(name) CUBLAS_##name
#define KERF_GPU_CONSTANT(name) CUDA_##name
#else
#define HIPBLAS_V2  // Selects in ROCm 6 the signatures that are the only ones from ROCm 7.
#include <hipblas/hipblas.h>
#define KERF_BLAS(name) hipblas##name
#define KERF_BLAS_CALL(name) hipblas##name
#define KERF_BLAS_CONSTANT(name) HIPBLAS_##name
#define KERF_GPU_CONSTANT(name) HIP_##name
#endif

namespace kerf::gpu {

using DataType = KERF_GPU(DataType);

DataType data_type(Scalar type);

/// Full precision: f32 is never computed as TF32, and 16-bit types are summed in f32.
KERF_BLAS(ComputeType_t) compute_type(Scalar type);

/// Throws DeviceFault if the device is at fault, and Unsupported if the library declined.
void check(KERF_BLAS(Status_t) status, const char* action);

/// A factor such as alpha, in the type that the vendor's libraries expect for `type`.
class Factor {
 public:
  Factor(Scalar type, c128 value);
  [[nodiscard]] const void* address() const { return &bytes_; }

 private:
  c128 bytes_{};
};

/// Creating a handle takes longer than most products, so one for each stream is kept until
/// Kokkos ends.
KERF_BLAS(Handle_t) blas_handle(const Queue& queue, bool deterministic);

}  // namespace kerf::gpu
