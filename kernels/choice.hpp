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

inline Choice choice_of(const Answer& answer, const Candidate& baseline) {
  return {answer.match, answer.accepted != nullptr ? *answer.accepted : baseline,
          answer.entry != nullptr ? std::optional(answer.entry->problem) : std::nullopt};
}

}  // namespace kerf
