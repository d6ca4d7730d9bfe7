#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/task.hpp"

namespace kerf::gemm {

std::unique_ptr<Testbed> make_testbed(const Problem& problem, const Variants& variants,
                                      const Queue& queue);

double testbed_bytes(const Problem& problem);

}  // namespace kerf::gemm
