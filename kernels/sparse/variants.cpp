#include "kerf/config.hpp"
#include "kernels/sparse/built_variants.hpp"

namespace kerf::sparse {
namespace {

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
        {turned_variant(type), "turned", turned_source_hash},
        {merge_variant(type), "merge", merge_source_hash},
        {sell_variant(type), "sell", sell_source_hash},
        {blocked_variant(type), "blocked", blocked_source_hash},
        {diagonal_variant(type), "diagonal", diagonal_source_hash},
        {windowed_variant(type), "windowed", windowed_source_hash},
        {striped_variant(type), "striped", striped_source_hash},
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
