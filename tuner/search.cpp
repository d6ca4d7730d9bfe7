#include "tuner/search.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace kerf {
namespace {

constexpr std::size_t most_finalists = 6;
// Brief screening misjudges a candidate by less than this.
constexpr double finalist_margin = 1.1;

// Smaller gains do not survive a change of process.
constexpr double min_speedup = 1.015;

/// Other pages for the operands have moved a short kernel's time by an eighth, and its rival's the
/// other way. A lead that this could undo is raced several times.
std::size_t races_for(double time_us, double baseline_us) {
  return baseline_us < 100 && baseline_us < 1.25 * time_us ? 4 : 1;
}

double time_of(const Attempt& attempt) { return median(attempt.trial.samples_us); }

int rounds_within(double budget_us, double round_us, int fewest, int most) {
  return static_cast<int>(std::clamp<double>(budget_us / round_us, fewest, most));
}

int rounds_to_race(double round_us) { return rounds_within(50e3, round_us, 3, 15); }

class Search {
 public:
  Search(Evaluator& evaluator, std::string baseline_variant, const SearchOptions& options)
      : evaluator_(evaluator), baseline_variant_(std::move(baseline_variant)), options_(options) {}

  void screen(const std::vector<NamedSpace>& spaces) {
    try {
      for (const NamedSpace& named : spaces) {
        const bool is_baseline = &named == &spaces.front();
        const auto evaluate = [&](const Config& config) {
          if (!is_baseline && options_.is_out_of_time()) throw OutOfTime{};
          return screen({named.variant, config});
        };
        explore(named.space, is_baseline ? Effort{Strategy::exhaustive} : options_.effort,
                {evaluate, [&] { return hints_for(named.variant); }, least_cost_});
      }
    } catch (const OutOfTime&) {
      // What was screened so far decides.
    } catch (...) {
      offer_best_so_far();
      throw;
    }
    sort_by_cost(ranking_);
  }

  Outcome decide() {
    // A finalist that fails a later check leaves the ranking, and the decision starts over.
    while (!outcome_.winner && !ranking_.empty()) {
      auto finalists = shortlist();
      if (finalists.size() > 1 && !retime(finalists, rounds_to_race)) continue;
      sort_by_cost(finalists);
      confirm(finalists.front());
    }
    std::set<std::string> seen;
    for (const auto& attempt : ranking_) {
      if (seen.insert(attempt.candidate.variant).second) {
        outcome_.best_of_variant.push_back(attempt);
      }
    }
    return std::move(outcome_);
  }

 private:
  struct OutOfTime {};

  std::optional<double> screen(const Candidate& candidate) {
    ++outcome_.evaluations;
    Attempt attempt{candidate, evaluator_.screen(candidate, best_us_)};
    if (!passed(attempt)) return std::nullopt;
    // As the journal rounds, or a replay would take another path.
    for (double& sample : attempt.trial.samples_us) sample = to_nanoseconds(sample);
    attempt.trial.setup_us = to_nanoseconds(attempt.trial.setup_us);
    best_us_ = std::min(best_us_, time_of(attempt));
    least_cost_ = std::min(least_cost_, cost_of(attempt));
    return cost_of(ranking_.emplace_back(std::move(attempt)));
  }

  void offer_best_so_far() {
    sort_by_cost(ranking_);
    const auto baseline = find_baseline();
    if (baseline == ranking_.end()) return;
    const bool leads = finalist_margin * cost_of(ranking_.front()) < cost_of(*baseline);
    options_.on_interruption(
        {leads ? ranking_.front() : *baseline, *baseline, {}, {}, outcome_.evaluations});
  }

  [[nodiscard]] std::vector<Attempt>::const_iterator find_baseline() const {
    return std::find_if(ranking_.begin(), ranking_.end(), [&](const auto& ranked) {
      return ranked.candidate.variant == baseline_variant_;
    });
  }

  std::vector<Config> hints_for(const std::string& variant) {
    if (!hints_) hints_ = options_.hints();
    std::vector<Config> configs;
    for (const Candidate& hint : *hints_) {
      if (hint.variant == variant) configs.push_back(hint.config);
    }
    return configs;
  }

  [[nodiscard]] Samples costs_of(const Attempt& attempt) const {
    Samples costs = attempt.trial.samples_us;
    for (double& cost : costs) cost += attempt.trial.setup_us / options_.calls;
    return costs;
  }

  [[nodiscard]] double cost_of(const Attempt& attempt) const { return median(costs_of(attempt)); }

  void sort_by_cost(std::vector<Attempt>& attempts) const {
    std::stable_sort(attempts.begin(), attempts.end(), [this](const auto& left, const auto& right) {
      return cost_of(left) < cost_of(right);
    });
  }

  bool passed(const Attempt& attempt) {
    if (attempt.trial.has_failed()) outcome_.failures.push_back(attempt);
    return attempt.trial.status == Status::ok;
  }

  [[nodiscard]] std::vector<Attempt> shortlist() const {
    std::vector<Attempt> finalists;
    for (const auto& attempt : ranking_) {
      if (finalists.size() == most_finalists) break;
      if (cost_of(attempt) > finalist_margin * cost_of(ranking_.front())) break;
      finalists.push_back(attempt);
    }
    return finalists;
  }

  /// Replaces the attempts' trials by those of one race. False if any of them failed it.
  bool retime(std::vector<Attempt>& attempts, int (*rounds_for)(double)) {
    std::vector<Candidate> runners;
    double round_us = 0;
    for (const auto& attempt : attempts) {
      runners.push_back(attempt.candidate);
      round_us += time_of(attempt);
    }
    auto trials = evaluator_.race(runners, rounds_for(round_us));
    bool all_passed = true;
    for (std::size_t i = 0; i < attempts.size(); ++i) {
      attempts[i].trial = std::move(trials.at(i));
      if (passed(attempts[i])) continue;
      all_passed = false;
      std::erase_if(ranking_, [&](const auto& ranked) { return ranked.candidate == runners[i]; });
    }
    return all_passed;
  }

  /// The race's own times flatter its winner, so the figures that are kept come from new ones.
  void confirm(const Attempt& challenger) {
    const auto baseline = find_baseline();
    const bool has_baseline = baseline != ranking_.end();
    std::vector<Attempt> pair{challenger};
    if (has_baseline && challenger.candidate.variant != baseline_variant_)
      pair.push_back(*baseline);
    std::multimap<double, std::vector<Attempt>> races_by_lead;
    Samples own_costs;
    Samples baseline_costs;
    for (std::size_t races = 1; races_by_lead.size() < races;) {
      if (!retime(pair, rounds_to_confirm)) return;
      if (races_by_lead.empty()) races = races_for(time_of(pair.front()), time_of(pair.back()));
      const Samples own = costs_of(pair.front());
      const Samples rival = costs_of(pair.back());
      const double lead = paired_speedup(own, rival);
      races_by_lead.emplace(lead, pair);
      own_costs.insert(own_costs.end(), own.begin(), own.end());
      baseline_costs.insert(baseline_costs.end(), rival.begin(), rival.end());
      if (lead <= 1) break;
    }
    const bool wins =
        races_by_lead.begin()->first > 1 && clearly_faster(own_costs, baseline_costs, min_speedup);
    const auto& middling =
        std::next(races_by_lead.begin(), (std::ssize(races_by_lead) - 1) / 2)->second;
    outcome_.winner = wins ? middling.front() : middling.back();
    if (has_baseline) outcome_.baseline = middling.back();
  }

  Evaluator& evaluator_;
  std::string baseline_variant_;
  const SearchOptions& options_;
  std::optional<std::vector<Candidate>> hints_;
  double best_us_ = HUGE_VAL, least_cost_ = HUGE_VAL;
  std::vector<Attempt> ranking_;
  Outcome outcome_;
};

}  // namespace

int rounds_to_confirm(double round_us) { return rounds_within(100e3, round_us, 9, 31); }

std::optional<std::int64_t> break_even_calls(const Outcome& outcome) {
  if (!outcome.winner || !outcome.baseline) return std::nullopt;
  const double debt_us = outcome.winner->trial.setup_us - outcome.baseline->trial.setup_us;
  const double gain_us = time_of(*outcome.baseline) - time_of(*outcome.winner);
  if (debt_us <= 0) return 0;
  if (gain_us <= 0) return std::nullopt;
  return static_cast<std::int64_t>(std::ceil(debt_us / gain_us));
}

Outcome search(Evaluator& evaluator, const std::vector<NamedSpace>& spaces,
               const SearchOptions& options) {
  Search search(evaluator, spaces.at(0).variant, options);
  search.screen(spaces);
  return search.decide();
}

}  // namespace kerf
