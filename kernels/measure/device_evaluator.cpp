#include "kernels/measure/device_evaluator.hpp"

#include <chrono>
#include <cmath>
#include <utility>

#include "kernels/runtime/range.hpp"
#include "tuner/error.hpp"

namespace kerf {
namespace {

constexpr std::size_t screening_samples = 3;
constexpr double hopeless_slowdown = 1.3;
// Runs this long vary with the clocks rather than from sample to sample; the race settles them.
constexpr double one_sample_from_us = 2000;
constexpr double loading_from_us = 100;
constexpr std::size_t most_earlier_testbeds = 3;

}  // namespace

DeviceEvaluator::DeviceEvaluator(const Task& task, Timer& timer, std::optional<std::size_t> samples)
    : task_(task), timer_(timer), samples_(samples), testbed_(task.testbed(timer.queue())) {}

void DeviceEvaluator::move_operands() {
  const Queue& queue = timer_.queue();
  if (!has_timed_ || !task_.depends_on_placement(queue.device())) return;
  if (earlier_.size() == most_earlier_testbeds) earlier_.pop_front();
  if (bytes_to_tune(task_, queue.device()) > static_cast<double>(queue.available_memory())) return;
  earlier_.push_back(std::exchange(testbed_, task_.testbed(queue)));
}

Testbed::Run DeviceEvaluator::prepare(const Candidate& candidate, Trial& trial) {
  using Clock = std::chrono::steady_clock;
  timer_.queue().wait();
  const std::int64_t bytes_before = Buffer::bytes_in_use();
  const auto start = Clock::now();
  Testbed::Run run = testbed_->prepare(candidate);
  timer_.queue().wait();
  trial.setup_us = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
  trial.extra_bytes = Buffer::bytes_in_use() - bytes_before;
  return run;
}

Testbed::Run DeviceEvaluator::admit(const Candidate& candidate, Trial& trial) {
  const ProfilerRange range("check " + to_text(candidate));
  try {
    Testbed::Run run = prepare(candidate, trial);
    // The first use of a kernel or a library loads it, which is no part of a plan's set-up.
    if (trial.setup_us > loading_from_us && loaded_.insert(candidate.variant).second) {
      run = {};
      run = prepare(candidate, trial);
    }
    const auto fault = testbed_->fault_of(run);
    if (!fault) return run;
    trial.status = Status::wrong;
    trial.error = *fault;
  } catch (const Unsupported& reason) {
    trial.status = Status::unsupported;
    trial.error = reason.what();
  } catch (const TrialFailure& failure) {
    trial = {failure.status, {}, failure.what()};
  }
  return {};
}

double DeviceEvaluator::sample_us(const Testbed::Run& run, Trial& trial) {
  has_timed_ = true;
  try {
    if (trial.status == Status::ok) return testbed_->sample_us(run, timer_);
  } catch (const TrialFailure& failure) {
    trial = {failure.status, {}, failure.what()};
  }
  return HUGE_VAL;
}

Trial DeviceEvaluator::screen(const Candidate& candidate, double best_us) {
  Trial trial;
  const Testbed::Run run = admit(candidate, trial);
  const ProfilerRange range("screen " + to_text(candidate));
  Samples samples;
  while (trial.status == Status::ok && samples.size() < samples_.value_or(screening_samples)) {
    samples.push_back(sample_us(run, trial));
    if (!samples_ && samples.front() > std::min(hopeless_slowdown * best_us, one_sample_from_us))
      break;
  }
  if (trial.status == Status::ok) trial.samples_us = samples;
  return trial;
}

std::vector<Trial> DeviceEvaluator::race(const std::vector<Candidate>& candidates, int rounds) {
  move_operands();
  std::vector<Trial> trials(candidates.size());
  std::vector<Testbed::Run> runs;
  runs.reserve(candidates.size());
  for (std::size_t i = 0; i < candidates.size(); ++i)
    runs.push_back(admit(candidates[i], trials[i]));
  const ProfilerRange range("race");
  const std::vector<Samples> samples =
      interleave(runs.size(), rounds, [&](std::size_t i) { return sample_us(runs[i], trials[i]); });
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (trials[i].status == Status::ok) trials[i].samples_us = samples[i];
  }
  return trials;
}

std::optional<double> DeviceEvaluator::energy_uj(const Candidate& candidate, double time_us) {
  const Queue& queue = timer_.queue();
  if (!energy_meter_uj(queue.device())) return std::nullopt;
  const Testbed::Run run = testbed_->prepare(candidate);
  const double batch = std::ceil(10e3 / std::max(time_us, 5.0));
  // The meter moves in steps, so calls are counted from one step to another.
  std::vector<std::pair<double, double>> steps;
  double last = 0;
  for (double calls = 0; calls < 300 * batch && steps.size() < 7; calls += batch) {
    for (int i = 0; i < batch; ++i) run();
    const double reading = energy_meter_uj(queue.device()).value_or(0);
    if (steps.empty() || (calls >= steps.back().first + 5 * batch && reading != last))
      steps.emplace_back(calls, reading);
    last = reading;
    queue.wait();
  }
  if (steps.size() < 7) return std::nullopt;
  // The first steps still hold the time before.
  return (steps.back().second - steps[2].second) / (steps.back().first - steps[2].first);
}

}  // namespace kerf
