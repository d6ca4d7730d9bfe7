#pragma once

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// C = beta C, for a batch that is given by pointers.
Plan plan_scaling_listed(const Problem& problem, const Queue& queue);

}  // namespace kerf::gemm
