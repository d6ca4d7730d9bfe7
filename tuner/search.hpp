#pragma once

#include <optional>
#include <vector>

#include "tuner/evaluator.hpp"

namespace kerf {

struct Attempt {
  Candidate candidate;
  Trial trial;
};

struct Outcome {
  std::optional<Attempt> winner;    ///< Missing if no candidate passed its check.
  std::optional<Attempt> baseline;  ///< Timed beside the winner; missing if it failed.
  std::vector<Attempt> best_of_variant;
  std::vector<Attempt> failures;  ///< Wrong or crashed.
};

/// Screens every candidate, races the fastest, then times the race's winner afresh beside the
/// baseline, which is the first candidate. A tie keeps the baseline.
Outcome search(Evaluator& evaluator, const std::vector<Candidate>& candidates);

/// How many rounds of `round_us` each give a steady median at a bounded cost.
int rounds_to_confirm(double round_us);

}  // namespace kerf
