#include "kernels/runtime/gpu/blas.hpp"

#include <array>
#include <cstring>
#include <tuple>

#include "kernels/runtime/gpu/handle_cache.hpp"

namespace kerf::gpu {

DataType data_type(Scalar type) {
  constexpr std::array types{KERF_GPU_CONSTANT(R_64F), KERF_GPU_CONSTANT(R_32F),
                             KERF_GPU_CONSTANT(R_16F), KERF_GPU_CONSTANT(R_16BF),
                             KERF_GPU_CONSTANT(C_32F), KERF_GPU_CONSTANT(C_64F)};
  return types.at(static_cast<std::size_t>(type));
}

KERF_BLAS(ComputeType_t) compute_type(Scalar type) {
  const bool is_double = type == Scalar::f64 || type == Scalar::c128;
  return is_double ? KERF_BLAS_CONSTANT(COMPUTE_64F) : KERF_BLAS_CONSTANT(COMPUTE_32F);
}

void check(KERF_BLAS(Status_t) status, const char* action) {
  if (status == KERF_BLAS_CONSTANT(STATUS_SUCCESS)) return;
#if defined(KERF_CUDA)
  throw_refusal(action, KERF_BLAS_CALL(GetStatusString)(status));
#else
  throw_refusal(action, hipblasStatusToString(status));
#endif
}

Factor::Factor(Scalar type, c128 value) {
  visit(type, [&]<class T>(T) {
    const Sum<T> factor = factor_as<T>(value);
    std::memcpy(static_cast<void*>(&bytes_), &factor, sizeof(factor));
  });
}

KERF_BLAS(Handle_t) blas_handle(const Queue& queue, bool deterministic) {
  static HandleCache<std::tuple<int, void*, bool>, KERF_BLAS(Handle_t)> handles;
  const auto create = [&] {
    queue.activate();
    KERF_BLAS(Handle_t) handle = nullptr;
    check(KERF_BLAS_CALL(Create)(&handle), "starting the BLAS library");
    check(KERF_BLAS_CALL(SetStream)(handle, stream_of(queue)), "setting its stream");
    // Atomics are off in a new cuBLAS handle, but on in a rocBLAS handle of ROCm 6.
    if (deterministic) {
      check(KERF_BLAS_CALL(SetAtomicsMode)(handle, KERF_BLAS_CONSTANT(ATOMICS_NOT_ALLOWED)),
            "forbidding atomics");
    }
#if defined(KERF_CUDA)
    // Otherwise cuBLAS may add the slices of a split 16-bit product in 16 bits.
    check(KERF_BLAS_CALL(SetMathMode)(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
          "setting its precision");
#endif
    return handle;
  };
  return handles.get({queue.device().index, queue.stream(), deterministic}, create,
                     KERF_BLAS_CALL(Destroy));
}

}  // namespace kerf::gpu
