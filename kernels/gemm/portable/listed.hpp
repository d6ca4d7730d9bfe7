#pragma once

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// C = beta C, for those products of a batch of pointers whose k is at most `most_k`.
Plan plan_scaling_listed(const Problem& problem, int most_k, const Queue& queue);

}  // namespace kerf::gemm
