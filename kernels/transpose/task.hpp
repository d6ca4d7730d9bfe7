#pragma once

#include "kernels/task.hpp"
#include "kernels/transpose/variant.hpp"

namespace kerf::transpose {

Family family(Kind kind);

/// The table's winner, or else the baseline. Asks no other rank, and prepares nothing.
Choice choose(const Problem& problem, const Table& table, const Queue& queue);

/// Throws Unsupported, saying why the candidate cannot run the problem.
Plan prepare(const Problem& problem, const Candidate& candidate, const Queue& queue);

}  // namespace kerf::transpose
