#include "kerf/config.hpp"
#include "kernels/gemm/built_variants.hpp"

namespace kerf::gemm {
namespace {

#if defined(KERF_CUDA)
constexpr auto vendor = "cublas";
#elif defined(KERF_HIP)
constexpr auto vendor = "hipblas";
#else
constexpr auto vendor = "cblas";
#endif

Variants list(Scalar type) {
  Variants variants {
    {vendor_variant(type), vendor, vendor_source_hash},
#if defined(KERF_CUDA)
        {vendor_algorithms_variant(type), "cublaslt", vendor_algorithms_source_hash},
#elif defined(KERF_WITH_HIPBLASLT)
        {vendor_algorithms_variant(type), "hipblaslt", vendor_algorithms_source_hash},
#endif
#if defined(KERF_WITH_WGMMA)
        {wgmma_variant(type), "wgmma", wgmma_source_hash},
        {wgmma_single_variant(type), "wgmma_single", wgmma_single_source_hash},
#endif
#if defined(KERF_WITH_MMA)
        {thin_variant(type), "thin", thin_source_hash}, {mma_variant(type), "mma", mma_source_hash},
        {mma_tf32_variant(type), "mma_tf32", mma_tf32_source_hash},
        {mma_split_variant(type), "mma_split", mma_split_source_hash},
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

const Variants& variants_for_f8() {
  static const Variants variants {
    {vendor_f8_variant(Scalar::bf16), vendor, vendor_f8_source_hash},
#if defined(KERF_CUDA)
        {vendor_algorithms_variant(Scalar::bf16), "cublaslt", vendor_algorithms_source_hash},
#endif
  };
  return variants;
}

}  // namespace

const Variants& variants_for(Scalar type) {
  return *visit(type, [type](auto /*element*/) {
    static const Variants variants = list(type);
    return &variants;
  });
}

const Variants& variants_for(const Problem& problem) {
  if (problem.has_f8_inputs) return variants_for_f8();
  if (!problem.is_listed()) return variants_for(problem.type);
  return *visit(problem.type, [type = problem.type](auto /*element*/) {
    static const Variants variants{{vendor_variant(type), vendor, vendor_source_hash},
                                   {listed_variant(type), "listed", listed_source_hash}};
    return &variants;
  });
}

}  // namespace kerf::gemm
