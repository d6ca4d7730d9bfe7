#include "kerf/config.hpp"
#include "kernels/sparse/built_variants.hpp"

namespace kerf::sparse {
namespace {

/// A window of c128 fits every GPU, but not the 32 KiB that Kokkos 4 gives a CPU's team.
Variant windowed_within_scratch(Scalar type) {
  Variant variant = windowed_variant(type);
  variant.space = [](const Problem& problem, const Queue& queue) {
    return windowed_variant(problem.type)
        .space(problem, queue)
        .require("more team scratch than the device has",
                 problem.type != Scalar::c128 || queue.device().scratch_bytes >= 41 << 10);
  };
  return variant;
}

Variants list(Scalar type) {
  return {
#if defined(KERF_CUDA)
    {vendor_variant(type), "cusparse", vendor_source_hash},
        {vendor_coo_variant(type), "cusparse_coo", vendor_coo_source_hash},
        {vendor_sell_variant(type), "cusparse_sell", vendor_sell_source_hash},
#elif defined(KERF_HIP)
    {vendor_variant(type), "rocsparse", vendor_source_hash},
        {vendor_coo_variant(type), "rocsparse_coo", vendor_coo_source_hash},
#else
    {vendor_variant(type), "eigen", vendor_source_hash},
#endif
        {csr_variant(type), "csr", csr_source_hash},
        {merge_variant(type), "merge", merge_source_hash},
        {sell_variant(type), "sell", sell_source_hash},
        {blocked_variant(type), "blocked", blocked_source_hash},
        {diagonal_variant(type), "diagonal", diagonal_source_hash},
        {windowed_within_scratch(type), "windowed", windowed_source_hash},
  };
}

}  // namespace

const Variants& variants_for(Scalar type) {
  return *visit_type(type, [type](auto /*element*/) {
    static const Variants variants = list(type);
    return &variants;
  });
}

}  // namespace kerf::sparse
