#pragma once

#include <functional>
#include <map>

#include "tuner/evaluator.hpp"

namespace kerf::test {

/// Gives each variant the time that `time_us` says, and counts what it is asked.
class FakeEvaluator final : public Evaluator {
 public:
  enum Stage { screening, racing };

  /// A negative time stands for a wrong result.
  std::function<double(const Candidate&, Stage)> time_us;
  std::map<std::string, double> setup_us;
  std::map<std::string, int> screened;
  int races = 0;

  Trial screen(const Candidate& candidate, double /*best_us*/) override {
    ++screened[to_text(candidate)];
    return trial_of(candidate, screening, 1);
  }

  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override {
    ++races;
    std::vector<Trial> trials;
    trials.reserve(candidates.size());
    for (const Candidate& runner : candidates) trials.push_back(trial_of(runner, racing, rounds));
    return trials;
  }

 private:
  Trial trial_of(const Candidate& candidate, Stage stage, int samples) {
    Trial trial{.setup_us = setup_us[candidate.variant]};
    for (int i = 0; i < samples; ++i) trial.samples_us.push_back(time_us(candidate, stage));
    return trial.samples_us.front() < 0 ? Trial{Status::wrong, {}, "wrong"} : trial;
  }
};

}  // namespace kerf::test
