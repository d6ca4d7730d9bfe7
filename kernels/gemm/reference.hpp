#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/measure/expected.hpp"

namespace kerf::gemm {

/// Every element of the product, computed plainly in double precision.
Expected reference(const Problem& problem, const Operands& operands, const Queue& queue);

/// For a batch that is given by pointers. `result` has its products' elements in their order.
Expected listed_reference(const Problem& problem, const Operands& operands, const Dense& result,
                          const Queue& queue);

}  // namespace kerf::gemm
