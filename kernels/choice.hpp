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

inline Choice choice_from(const Answer& answer, const Candidate& baseline) {
  if (answer.entry == nullptr) return {answer.match, baseline, std::nullopt};
  return {answer.match, answer.accepted ? answer.entry->winner : baseline, answer.entry->problem};
}

}  // namespace kerf
