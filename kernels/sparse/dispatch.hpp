#pragma once

#include "kernels/choice.hpp"
#include "kernels/sparse/variant.hpp"

// From a problem and a candidate, or a table, to a plan.
namespace kerf::sparse {

/// Throws Unsupported, saying why the candidate cannot run the problem.
Plan prepare(const Variants& variants, const Problem& problem, const Candidate& candidate,
             const Queue& queue);

/// The table's winner, or else the vendor's call. With `plan`, it is prepared too, and a winner
/// whose conversion then fails is passed over.
Choice choose(const Variants& variants, const Problem& problem, const Table& table,
              const Queue& queue, Plan* plan = nullptr);

}  // namespace kerf::sparse
