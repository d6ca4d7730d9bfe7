#include "kerf/config.hpp"
#include "kernels/gemm/built_variants.hpp"

namespace kerf::gemm {

namespace {

Variants list(Scalar type) {
  Variants variants {
#if defined(KERF_CUDA)
    {vendor_variant(type), "cublas", vendor_source_hash},
        {vendor_algorithms_variant(type), "cublaslt", vendor_algorithms_source_hash},
#elif defined(KERF_HIP)
    {vendor_variant(type), "hipblas", vendor_source_hash},
#if defined(KERF_WITH_HIPBLASLT)
        {vendor_algorithms_variant(type), "hipblaslt", vendor_algorithms_source_hash},
#endif
#else
    {vendor_variant(type), "cblas", vendor_source_hash},
#endif
        {tiled_variant(type), "tiled", tiled_source_hash},
        {small_variant(type), "small", small_source_hash},
        {long_k_variant(type), "long_k", long_k_source_hash},
        {direct_variant(type), "direct", direct_source_hash},
        {padded_variant(type), "padded", padded_source_hash},
#if defined(KERF_WITH_MFMA)
        {mfma_variant(type), "mfma", mfma_source_hash},
#endif
  };
  std::erase_if(variants, [](const Variant& variant) { return variant.prepare == nullptr; });
  return variants;
}

}  // namespace

const Variants& variants_for(Scalar type) {
  return *visit(type, [type](auto /*element*/) {
    static const Variants variants = list(type);
    return &variants;
  });
}

}  // namespace kerf::gemm
