#include "kerf/config.hpp"
#include "kernels/gemm/built_variants.hpp"

namespace kerf::gemm {

namespace {

template <class T>
Variants list() {
  Variants variants {
#if defined(KERF_CUDA)
    {vendor_variant(), "cublas", vendor_source_hash},
        {vendor_algorithms_variant(), "cublaslt", vendor_algorithms_source_hash},
#elif defined(KERF_HIP)
    {vendor_variant(), "hipblas", vendor_source_hash},
#if defined(KERF_WITH_HIPBLASLT)
        {vendor_algorithms_variant(), "hipblaslt", vendor_algorithms_source_hash},
#endif
#else
    {vendor_variant(), "cblas", vendor_source_hash},
#endif
        {tiled_variant<T>(), "tiled", tiled_source_hash},
        {small_variant<T>(), "small", small_source_hash},
        {long_k_variant<T>(), "long_k", long_k_source_hash},
        {direct_variant<T>(), "direct", direct_source_hash},
  };
#if defined(KERF_WITH_MFMA)
  if constexpr (!is_complex<T>) variants.push_back({mfma_variant<T>(), "mfma", mfma_source_hash});
#endif
  return variants;
}

}  // namespace

const Variants& variants_for(Scalar type) {
  return *visit(type, []<class T>(T) {
    static const Variants variants = list<T>();
    return &variants;
  });
}

}  // namespace kerf::gemm
