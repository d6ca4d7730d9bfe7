#pragma once

#include <deque>
#include <memory>
#include <set>

#include "kernels/measure/timer.hpp"
#include "kernels/task.hpp"
#include "tuner/evaluator.hpp"

namespace kerf {

/// Checks and times a task's candidates on the timer's device. The task must outlive it.
class DeviceEvaluator final : public Evaluator {
 public:
  /// With `samples`, screening takes that many of every candidate, however slow.
  DeviceEvaluator(const Task& task, Timer& timer, std::optional<std::size_t> samples = {});

  Trial screen(const Candidate& candidate, double best_us) override;
  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override;

  /// Of one call among many in a row, each about `time_us` long. Nothing if the device has no
  /// meter.
  std::optional<double> energy_uj(const Candidate& candidate, double time_us);

  [[nodiscard]] Provenance notes() const { return testbed_->notes(); }

 private:
  /// Gives the task new operands, where that could change its times.
  void move_operands();

  Testbed::Run prepare(const Candidate& candidate, Trial& trial);

  /// Sets the trial's status. The run is empty unless that is ok.
  Testbed::Run admit(const Candidate& candidate, Trial& trial);

  /// Infinity if it failed, which then is the trial's status.
  double sample_us(const Testbed::Run& run, Trial& trial);

  const Task& task_;
  Timer& timer_;
  std::optional<std::size_t> samples_;
  std::unique_ptr<Testbed> testbed_;
  std::deque<std::unique_ptr<Testbed>> earlier_;  ///< Kept so that the next gets other pages.
  bool has_timed_ = false;
  std::set<std::string> loaded_;
};

}  // namespace kerf
