#pragma once

#include "kernels/self_tuning.hpp"
#include "kernels/transpose/variant.hpp"

namespace kerf::transpose {

Family family(Kind kind);

/// The table's winner, or else the baseline. Asks no other rank, and prepares nothing.
Choice choose(const Problem& problem, const Table& table, const Queue& queue);

/// Throws Unsupported, saying why the candidate cannot run the problem.
Plan prepare(const Problem& problem, const Candidate& candidate, const Queue& queue);

/// A problem that the table lacks is recorded or tuned, if that was asked for. With a team, this is
/// for its first rank, inside `lead`.
Choice choose_or_tune(const Problem& problem, const Table& table, const Queue& queue,
                      const SelfTuning& tuning);

}  // namespace kerf::transpose
