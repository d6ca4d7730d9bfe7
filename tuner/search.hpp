#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "tuner/evaluator.hpp"
#include "tuner/exploration.hpp"

namespace kerf {

struct Attempt {
  Candidate candidate;
  Trial trial;
};

struct Outcome {
  std::optional<Attempt> winner;    ///< Missing if no candidate passed its check.
  std::optional<Attempt> baseline;  ///< Timed beside the winner; missing if it failed.
  std::vector<Attempt> best_of_variant;
  std::vector<Attempt> failures;
  std::size_t evaluations = 0;
};

struct SearchOptions {
  Effort effort;
  /// A call costs its own time, and its share of the set-up if the number of calls is finite.
  double calls = HUGE_VAL;
  /// Winners of like problems and of other devices, likeliest first.
  std::function<std::vector<Candidate>()> hints = [] { return std::vector<Candidate>(); };
  /// Ends the screening early. The baseline is screened regardless.
  std::function<bool()> is_out_of_time = [] { return false; };
  /// Gets the best so far, by screening alone, before an exception of the evaluator's passes on.
  std::function<void(const Outcome&)> on_interruption = [](const Outcome&) {};
};

/// Screens candidates of each space, races the cheapest, then times the race's winner afresh
/// beside the baseline: the fastest config of the first space. A tie keeps the baseline.
Outcome search(Evaluator& evaluator, const std::vector<NamedSpace>& spaces,
               const SearchOptions& options = {});

/// The calls after which the winner has made up for a longer set-up than the baseline's.
std::optional<std::int64_t> break_even_calls(const Outcome& outcome);

/// How many rounds of `round_us` each give a steady median at a bounded cost.
int rounds_to_confirm(double round_us);

}  // namespace kerf
