#pragma once

#include "kernels/choice.hpp"
#include "kernels/gemm/variant.hpp"

// From a problem and a candidate, or a table, to a plan.
namespace kerf::gemm {

/// The baseline first.
std::vector<NamedSpace> spaces(const Variants& variants, const Problem& problem,
                               const Queue& queue);

/// Throws Unsupported, saying why the candidate cannot run the problem.
Plan prepare(const Variants& variants, const Problem& problem, const Candidate& candidate,
             const Queue& queue);

struct ChosenPlan {
  Choice choice;
  Plan plan;
};

/// The table's winner, or else the baseline. Without a plan if the queue takes no work.
ChosenPlan choose(const Variants& variants, const Problem& problem, const Table& table,
                  const Queue& queue);

}  // namespace kerf::gemm
