#pragma once

#include "kernels/task.hpp"
#include "kernels/transpose/problem.hpp"

namespace kerf::transpose {

/// For the Crew's first rank. Each call is passed on to the others, which are in `follow_orders`.
std::unique_ptr<Testbed> lead_testbed(const Problem& problem, const Queue& queue);

/// Returns when the first rank dismisses the Crew.
void follow_orders(const Queue& queue);

}  // namespace kerf::transpose
