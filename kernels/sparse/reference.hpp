#pragma once

#include "kernels/measure/expected.hpp"
#include "kernels/sparse/variant.hpp"

namespace kerf::sparse {

/// Every element of the product, computed plainly in double precision.
Expected reference(const Problem& problem, const Operands& operands, const Queue& queue);

}  // namespace kerf::sparse
