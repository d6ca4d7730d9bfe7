#pragma once

#include "tuner/table.hpp"

namespace kerf {

/// Whether a candidate that took `time_us` for the neighbour should still beat the baseline on
/// `problem`, which is `distance` away.
bool is_lead_enough(const Entry& neighbour, const Candidate& candidate, double time_us,
                    const ProblemKey& problem, double distance);

}  // namespace kerf
