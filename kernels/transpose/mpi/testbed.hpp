#pragma once

#include "kernels/task.hpp"
#include "kernels/transpose/problem.hpp"

namespace kerf::transpose {

/// For the first rank of the problem's team, or else of the Crew. Each call is passed on to the
/// others, which are in `follow_orders`.
std::unique_ptr<Testbed> lead_testbed(const Problem& problem, const Queue& queue);

/// Returns when the first rank dismisses the team, or else the Crew.
void follow_orders(const Queue& queue, const std::shared_ptr<Ranks>& team = {});

/// Collective. The first rank does the work, while the others serve its testbeds. If it throws,
/// all throw InputError.
void lead(const std::shared_ptr<Ranks>& team, const std::function<void()>& work);

}  // namespace kerf::transpose
