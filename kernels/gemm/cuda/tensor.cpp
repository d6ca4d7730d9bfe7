#include "kernels/gemm/cuda/tensor.hpp"

#include <cudaTypedefs.h>

#include <array>

#include "kernels/runtime/gpu/api.hpp"

namespace kerf::gemm {
namespace {

/// Through the runtime, so that the program starts on nodes that have no driver.
auto map_encoder() {
  static const auto encoder = [] {
    void* function = nullptr;
    constexpr auto name = "cuTensorMapEncodeTiled";
#if CUDART_VERSION >= 12050
    gpu::check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault), name);
#else
    gpu::check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), name);
#endif
    return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function);
  }();
  return encoder;
}

}  // namespace

void Tensor::describe(CUtensorMap& map, const void* data) const {
  const auto wide = [](std::int64_t value) { return static_cast<cuuint64_t>(value); };
  const std::array sizes{wide(storage.rows), wide(storage.columns), wide(matrices)};
  const std::array steps{wide(element_bytes * storage.ld),
                         wide(element_bytes * (matrices > 1 ? storage.stride : storage.ld))};
  const std::array box{static_cast<cuuint32_t>(box_rows), static_cast<cuuint32_t>(box_columns), 1U};
  const std::array every{1U, 1U, 1U};
  const auto type = element_bytes == 2   ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                    : element_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                         : CU_TENSOR_MAP_DATA_TYPE_UINT64;
  if (map_encoder()(&map, type, 3, const_cast<void*>(data), sizes.data(), steps.data(), box.data(),
                    every.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
                    is_swizzled ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_NONE,
                    CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    throw Unsupported("the copy engine cannot address the matrices");
}

}  // namespace kerf::gemm
