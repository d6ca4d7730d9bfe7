#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/task.hpp"

namespace kerf::gemm {

std::unique_ptr<Testbed> make_testbed(const Problem& problem, const Variants& variants,
                                      const Queue& queue);

double testbed_bytes(const Problem& problem);

/// For a batch that is given by pointers.
std::unique_ptr<Testbed> make_listed_testbed(const Problem& problem, const Variants& variants,
                                             const Queue& queue);

/// What one of its products adds.
double listed_testbed_bytes(const Problem& single);

}  // namespace kerf::gemm
