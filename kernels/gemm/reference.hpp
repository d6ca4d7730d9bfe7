#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/measure/expected.hpp"

namespace kerf::gemm {

/// Every element of the product, computed plainly in double precision.
Expected reference(const Problem& problem, const Operands& operands, const Queue& queue);

}  // namespace kerf::gemm
