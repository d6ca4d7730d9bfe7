#pragma once

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// cuBLAS or hipBLAS, for a batch that is given by pointers.
Plan plan_vendors_listed(const Problem& problem, const Queue& queue);

}  // namespace kerf::gemm
