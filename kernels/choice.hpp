#pragma once

#include <optional>

#include "tuner/lookup.hpp"

namespace kerf {

/// What a plan runs, and how it came to.
struct Choice {
  Match match = Match::fallback;
  Candidate candidate;
  std::optional<ProblemKey> tuned_for;  ///< The problem of the entry that was found.
};

}  // namespace kerf
