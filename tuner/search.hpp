#pragma once

#include <cmath>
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

/// Screens every candidate, races the cheapest, then times the race's winner afresh beside the
/// baseline: the faster config of the first candidate's variant. A tie keeps the baseline.
/// A call costs its own time, and its share of the set-up if the number of `calls` is finite.
Outcome search(Evaluator& evaluator, const std::vector<Candidate>& candidates,
               double calls = HUGE_VAL);

/// The calls after which the winner has made up for a longer set-up than the baseline's.
std::optional<std::int64_t> break_even_calls(const Outcome& outcome);

/// How many rounds of `round_us` each give a steady median at a bounded cost.
int rounds_to_confirm(double round_us);

}  // namespace kerf
