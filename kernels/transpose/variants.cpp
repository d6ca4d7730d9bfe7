#include "kerf/config.hpp"
#include "kernels/transpose/built_variants.hpp"

namespace kerf::transpose {

const Variants& variants_for([[maybe_unused]] Kind kind) {
  // Copying looks only at the size of an element, so one list serves every type.
  constexpr Scalar any{};
  static const Variants local{{deep_copy_variant(any), "deep_copy", deep_copy_source_hash},
                              {tiled_variant(any), "tiled", tiled_source_hash},
                              {realigned_variant(any), "realigned", realigned_source_hash}};
#if defined(KERF_WITH_MPI)
  static const Variants distributed {
    {alltoall_variant(any), "alltoall", alltoall_source_hash},
        {p2p_variant(any), "p2p", p2p_source_hash},
        {peer_copy_variant(any), "peer_copy", peer_copy_source_hash},
        {peer_variant(any), "peer", peer_source_hash},
        {peer_lead_variant(any), "peer_lead", peer_lead_source_hash},
#if defined(KERF_WITH_NCCL) || defined(KERF_WITH_RCCL)
        {nccl_variant(any), "nccl", nccl_source_hash},
#endif
  };
  if (kind != Kind::permute) return distributed;
#endif
  return local;
}

}  // namespace kerf::transpose
