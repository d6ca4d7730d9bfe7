#pragma once

#include <vector>

#include "tuner/identity.hpp"

namespace kerf {

/// For each problem, a key that is equal for the same problem. A matrix that is known only by its
/// name, as in imported results, is taken to be the one of that name whose structure is known.
std::vector<ProblemKey> pairing_keys(const std::vector<ProblemKey>& problems);

/// For people: "spmv:matrix=A,type=f64", without what kerf found out about the problem.
std::string label_of(const ProblemKey& problem);

}  // namespace kerf
