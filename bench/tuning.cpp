#include "bench/tuning.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "bench/summary.hpp"
#include "kerf/config.hpp"
#include "kernels/measure/device_evaluator.hpp"
#include "kernels/runtime/host.hpp"
#include "tuner/error.hpp"
#include "tuner/search.hpp"

namespace kerf::bench {
namespace {

/// Calls a hook before each screening.
class Watched final : public Evaluator {
 public:
  Watched(Evaluator& inner, std::function<void()> hook) : inner_(inner), hook_(std::move(hook)) {}

  Trial screen(const Candidate& candidate, double best_us) override {
    hook_();
    return inner_.screen(candidate, best_us);
  }

  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override {
    return inner_.race(candidates, rounds);
  }

 private:
  Evaluator& inner_;
  std::function<void()> hook_;
};

Provenance provenance_now(const Device& device) {
  Provenance provenance = telemetry(device);
  provenance["host"] = host_name();
  provenance["uuid"] = device.uuid;
  provenance["date"] = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  provenance["kerf"] = std::string(KERF_VERSION);
  return provenance;
}

Entry entry_of(const Outcome& outcome, const TrialContext& context) {
  const Attempt& winner = *outcome.winner;
  Entry entry;
  entry.problem = context.problem;
  entry.device = context.device;
  entry.winner = winner.candidate;
  entry.time_us = median(winner.trial.samples_us);
  entry.samples_us = winner.trial.samples_us;
  entry.setup_us = winner.trial.setup_us;
  entry.extra_bytes = winner.trial.extra_bytes;
  entry.break_even_calls = break_even_calls(outcome);
  entry.cache = context.cache;
  entry.freshness = context.variants.at(winner.candidate.variant);
  if (outcome.baseline) {
    entry.baseline_samples_us = outcome.baseline->trial.samples_us;
    entry.baseline_us = median(entry.baseline_samples_us);
  }
  for (const Attempt& best : outcome.best_of_variant) {
    entry.best_of_variant.push_back(
        {best.candidate, median(best.trial.samples_us), best.trial.setup_us});
  }
  return entry;
}

}  // namespace

Tuning::Tuning(const Arguments& arguments, Table& table, const Queue& queue,
               Clock::time_point start)
    : arguments_(arguments),
      table_(table),
      start_(start),
      journal_(arguments.table + ".journal", !arguments.retune),
      timer_(queue, arguments.cache),
      roofline_(timer_) {}

void Tuning::tune_one(const Task& task, Progress& progress) {
  const Device& device = timer_.queue().device();
  const TrialContext context{task.key(), device.model, device.uuid, to_text(timer_.cache()),
                             task.variants()};
  const std::vector<Candidate> candidates = task.candidates(timer_.queue());
  const std::string name = task.text();

  DeviceEvaluator on_device(task, timer_);
  Watched measured(on_device, [&] { has_measured_ = true; });
  const auto journaled = journal_.replaying(measured, context);
  double screened = 0;
  Watched paced(*journaled, [&] {
    // Each run measures something, so that any budget gets to the end in time.
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    if (has_measured_ && elapsed.count() > arguments_.budget_seconds) throw OutOfTime{};
    progress.update(name, 0.8 * screened++ / static_cast<double>(candidates.size()));
  });
  const Outcome outcome = search(paced, candidates, calls_of(context.problem));

  for (const Attempt& failure : outcome.failures) {
    found_fault_ = true;
    progress.note(fmt::format("rejected: {} on {}: {}", to_text(failure.candidate), name,
                              failure.trial.error));
  }
  if (!outcome.winner) {
    found_fault_ = true;
    return progress.finish_problem(name + ": no candidate passed");
  }
  Entry entry = entry_of(outcome, context);
  entry.provenance = provenance_now(device);
  entry.floor_us = roofline_.floor_us(task);
  progress.finish_problem(name + ": " + result_text(entry));
  table_.put(entry);
  unsaved_.push_back(std::move(entry));
}

void Tuning::save() {
  if (unsaved_.empty()) return;
  const auto begin = Clock::now();
  update_table(arguments_.table, unsaved_);
  unsaved_.clear();
  // Rewriting a large table takes at most a twentieth of the time. The journal covers the gaps.
  next_save_ = Clock::now() + 20 * (Clock::now() - begin);
}

Exit Tuning::run(const std::vector<const Item*>& items) {
  std::vector<double> efforts;
  efforts.reserve(items.size());
  // A sample also pays for evicting the cache and for checking.
  const double overhead_us = 2000 + 10.0 *
                                        static_cast<double>(timer_.queue().device().cache_bytes) /
                                        roofline_.copy_bytes_per_us();
  for (const Item* item : items) efforts.push_back(overhead_us + roofline_.floor_us(*item->task));
  Progress progress(std::move(efforts));

  Exit status = done;
  try {
    for (const Item* item : items) {
      tune_one(*item->task, progress);
      if (Clock::now() >= next_save_) save();
    }
  } catch (const OutOfTime&) {
    progress.note("kerf: the budget is spent; run the same command again to go on");
    status = stopped_early;
  } catch (const DeviceFault& fault) {
    progress.note(fmt::format("kerf: {}; run the same command again to go on", fault.what()));
    save();
    // Shutting Kokkos down would meet the fault again, and abort.
    std::_Exit(stopped_early);
  } catch (const Unsupported&) {
    save();
    throw;
  }
  save();
  return status == done && found_fault_ ? finding : status;
}

}  // namespace kerf::bench
