#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/recorded_space.hpp"
#include "bench/text.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t usual_cap = 1000;

/// One search of the space, until it is within 1% of the optimum.
struct Pass {
  std::size_t evaluations = 0;
  std::optional<std::size_t> to_5pct, to_1pct;
  double best_us = HUGE_VAL;
};

Pass search_once(const RecordedSpace& recorded, const Effort& effort) {
  struct Arrived {};
  Pass pass;
  const auto evaluate = [&](const Config& config) {
    const auto time_us = recorded.time_us(config);
    ++pass.evaluations;
    pass.best_us = std::min(pass.best_us, time_us.value_or(HUGE_VAL));
    if (!pass.to_5pct && pass.best_us <= 1.05 * recorded.best_us) pass.to_5pct = pass.evaluations;
    if (!pass.to_1pct && pass.best_us <= 1.01 * recorded.best_us) pass.to_1pct = pass.evaluations;
    if (pass.to_1pct && effort.evaluations) throw Arrived{};
    return time_us;
  };
  try {
    explore(recorded.space, effort, {evaluate});
  } catch (const Arrived&) {
    // Nothing is left to count.
  }
  return pass;
}

}  // namespace

int replay(const Arguments& arguments) {
  const RecordedSpace recorded = read_kernel_tuner_cache(arguments.files.at(0));
  const std::size_t cap = arguments.effort.evaluations.value_or(usual_cap);
  std::vector<double> to_5pct, to_1pct, unbidden_evaluations, unbidden_gaps;
  double evaluations = 0;
  const auto start = Clock::now();
  for (int seed = 0; seed < arguments.seeds; ++seed) {
    Effort effort{arguments.effort.strategy, cap, arguments.effort.seed + seed};
    const Pass capped = search_once(recorded, effort);
    to_5pct.push_back(static_cast<double>(capped.to_5pct.value_or(cap)));
    to_1pct.push_back(static_cast<double>(capped.to_1pct.value_or(cap)));
    effort.evaluations.reset();
    const Pass unbidden = search_once(recorded, effort);
    unbidden_evaluations.push_back(static_cast<double>(unbidden.evaluations));
    unbidden_gaps.push_back(100 * (unbidden.best_us / recorded.best_us - 1));
    evaluations += static_cast<double>(capped.evaluations + unbidden.evaluations);
  }
  const double own_ms = 1e3 * seconds_since(start) / evaluations;
  if (arguments.json) {
    print_json({{"space", arguments.files[0]},
                {"configs", recorded.size},
                {"best_us", recorded.best_us},
                {"seeds", arguments.seeds},
                {"cap", cap},
                {"within_5pct", median(to_5pct)},
                {"within_1pct", median(to_1pct)},
                {"within_5pct_by_seed", to_5pct},
                {"within_1pct_by_seed", to_1pct},
                {"stops_after", median(unbidden_evaluations)},
                {"gap_at_stop_pct", median(unbidden_gaps)},
                {"search_ms_per_evaluation", own_ms}});
    return done;
  }
  fmt::print(
      "{} configs, the best {}. Medians of {} seeds, where a miss counts {}:\n"
      "  within 5% after {} evaluations, within 1% after {}\n"
      "  left alone, it stops after {}, {:.1f}% above the best\n"
      "  the search itself takes {:.2f} ms an evaluation\n",
      recorded.size, time_text(recorded.best_us), arguments.seeds, cap, median(to_5pct),
      median(to_1pct), median(unbidden_evaluations), median(unbidden_gaps), own_ms);
  return done;
}

}  // namespace kerf::bench
