#include "kernels/measure/device_evaluator.hpp"

#include <chrono>

#include "kernels/runtime/range.hpp"
#include "tuner/error.hpp"

namespace kerf {
namespace {

constexpr std::size_t screening_samples = 3;
constexpr double hopeless_slowdown = 1.3;
// Runs this long vary with the clocks rather than from sample to sample; the race settles them.
constexpr double one_sample_from_us = 2000;
constexpr double loading_from_us = 100;

}  // namespace

DeviceEvaluator::DeviceEvaluator(const Task& task, Timer& timer)
    : timer_(timer), testbed_(task.testbed(timer.queue())) {}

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
  }
  return {};
}

Trial DeviceEvaluator::screen(const Candidate& candidate, double best_us) {
  Trial trial;
  const Testbed::Run run = admit(candidate, trial);
  const ProfilerRange range("screen " + to_text(candidate));
  while (run && trial.samples_us.size() < screening_samples) {
    trial.samples_us.push_back(testbed_->sample_us(run, timer_));
    const double first_us = trial.samples_us.front();
    if (first_us > hopeless_slowdown * best_us || first_us > one_sample_from_us) break;
  }
  return trial;
}

std::vector<Trial> DeviceEvaluator::race(const std::vector<Candidate>& candidates, int rounds) {
  std::vector<Trial> trials(candidates.size());
  std::vector<Testbed::Run> runs;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (auto run = admit(candidates[i], trials[i])) runs.push_back(std::move(run));
  }
  const ProfilerRange range("race");
  const std::vector<Samples> samples = interleave(
      runs.size(), rounds, [&](std::size_t i) { return testbed_->sample_us(runs[i], timer_); });
  auto next = samples.begin();
  for (Trial& trial : trials) {
    if (trial.status == Status::ok) trial.samples_us = *next++;
  }
  return trials;
}

}  // namespace kerf
