#pragma once

#include <memory>
#include <set>

#include "kernels/measure/timer.hpp"
#include "kernels/task.hpp"
#include "tuner/evaluator.hpp"

namespace kerf {

/// Checks and times a task's candidates on the timer's device.
class DeviceEvaluator final : public Evaluator {
 public:
  DeviceEvaluator(const Task& task, Timer& timer);

  Trial screen(const Candidate& candidate, double best_us) override;
  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override;

  [[nodiscard]] Provenance notes() const { return testbed_->notes(); }

 private:
  Testbed::Run prepare(const Candidate& candidate, Trial& trial);

  /// Sets the trial's status. The run is empty unless that is ok.
  Testbed::Run admit(const Candidate& candidate, Trial& trial);

  Timer& timer_;
  std::unique_ptr<Testbed> testbed_;
  std::set<std::string> loaded_;
};

}  // namespace kerf
