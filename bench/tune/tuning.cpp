#include "bench/tune/tuning.hpp"

#include <fmt/format.h>

#include "bench/child.hpp"
#include "bench/tune/summary.hpp"
#include "kernels/measure/device_evaluator.hpp"
#include "kernels/measure/entry.hpp"
#include "tuner/error.hpp"

namespace kerf::bench {
namespace {

// Before any candidate has passed, this many crashes make a problem hopeless. This many hopeless
// problems in a row put the blame on the device.
constexpr int most_crashes_without_a_pass = 4;
constexpr std::size_t most_hopeless_problems = 2;

/// Far more than a working device needs for the reference and a few runs of a poor candidate.
double default_limit_seconds(const Task& task, const Device& device) {
  if (task.limits_its_trials()) return HUGE_VAL;
  return 10 + task.cost().flops / (device.is_gpu ? 1e11 : 1e8) +
         task.testbed_bytes() / (device.is_gpu ? 2e8 : 2e7);
}

/// Passes trials on, with hooks around them.
struct Hooked final : Evaluator {
  std::function<Evaluator&(double length)> enter;  ///< The length is in screenings.
  std::function<void(const Trial&)> leave;

  Trial screen(const Candidate& candidate, double best_us) override {
    Trial trial = enter(1).screen(candidate, best_us);
    leave(trial);
    return trial;
  }

  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override {
    auto trials =
        enter(static_cast<double>(candidates.size()) * (1 + rounds / 8.0)).race(candidates, rounds);
    leave(trials.front());
    return trials;
  }
};

}  // namespace

std::string variants_digest(const Task& task) {
  std::string text;
  for (const auto& [name, now] : task.variants()) text += name + now.source + now.library;
  return digest_of(text + task.space_version());
}

std::string effort_text(const Effort& effort) {
  return strategy_names.at(static_cast<std::size_t>(effort.strategy)) +
         (effort.evaluations ? fmt::format(" {}", *effort.evaluations) : "");
}

/// One task's evaluator: the budget, around the journal, around the watchdog, around the device.
class Tuning::Bench {
 public:
  Bench(Tuning& tuning, const Task& task, const std::function<void()>& on_trial)
      : journaled_(tuning.journal_.replaying(watched_, context_of(task, tuning.timer_))) {
    const Job& job = tuning.job_;
    const double limit = job.arguments.trial_limit_seconds.value_or(
        default_limit_seconds(task, tuning.timer_.queue().device()));
    watched_.enter = [&, limit](double length) -> Evaluator& {
      // Made on first use, so that replaying costs no operands.
      if (!on_device_) on_device_.emplace(task, tuning.timer_, job.arguments.samples);
      tuning.has_measured_ = true;
      tuning.watchdog_.allow(limit * length *
                             static_cast<double>(job.arguments.samples.value_or(1)));
      return *on_device_;
    };
    watched_.leave = [&](const Trial&) { tuning.watchdog_.allow(HUGE_VAL); };
    paced.enter = [&, on_trial](double length) -> Evaluator& {
      // Each run measures something, so that any budget gets to the end in time. A race ends
      // its problem, and would have to start over.
      if (is_stop_requested() ||
          (tuning.has_measured_ && seconds_since(job.start) > job.budget_seconds && length == 1)) {
        throw OutOfTime{};
      }
      on_trial();
      return *journaled_;
    };
    paced.leave = [this](const Trial& trial) {
      has_passed_ |= trial.status == Status::ok;
      crashes_ += trial.status == Status::crashed ? 1 : 0;
      if (!has_passed_ && crashes_ == most_crashes_without_a_pass) throw Hopeless{};
    };
  }

  [[nodiscard]] Provenance notes() const { return on_device_ ? on_device_->notes() : Provenance(); }

  /// Once the search is over.
  std::optional<double> energy_uj(const Entry& entry) {
    return on_device_->energy_uj(entry.winner, entry.time_us);
  }

  Hooked paced;

 private:
  std::optional<DeviceEvaluator> on_device_;
  Hooked watched_;
  std::unique_ptr<Evaluator> journaled_;
  bool has_passed_ = false;
  int crashes_ = 0;
};

Tuning::Tuning(const Job& job, Ledger& ledger, Table known, const Queue& queue)
    : job_(job),
      ledger_(ledger),
      known_(std::move(known)),
      journal_(job.journal_file(), job.arguments.retune ? job.run : "", job.is_watched),
      watchdog_(
          [this](double limit) { die(fmt::format("it ran past its limit of {:.3g} s", limit)); }),
      timer_(queue, job.arguments.cache),
      roofline_(timer_) {}

void Tuning::die(const std::string& cause) {
  try {
    journal_.record({cause, true});
  } catch (const InputError&) {
    // A full disk must not keep a hung process alive.
  }
  fmt::print(stderr, "kerf: a trial failed: {}{}\n", cause,
             job_.is_watched ? "" : "; run the same command again to go on");
  // Shutting Kokkos down would meet the fault again, or wait for the hang.
  std::_Exit(job_.is_watched ? worker_died : int{stopped_early});
}

void Tuning::put_heaviest_first(std::vector<const Item*>& items) {
  std::map<const Item*, double> weights;
  for (const Item* item : items) {
    const Candidate baseline = item->task->baselines(timer_.queue()).front();
    const Trial trial = Bench(*this, *item->task, [] {}).paced.screen(baseline, HUGE_VAL);
    weights[item] = trial.status == Status::ok ? item->calls * median(trial.samples_us) : HUGE_VAL;
  }
  std::stable_sort(items.begin(), items.end(),
                   [&](auto left, auto right) { return weights[left] > weights[right]; });
}

bool Tuning::tune_one(const Item& item, Progress& progress) {
  const Task& task = *item.task;
  const std::string name = task.text();
  double screened = 0;
  Bench bench(*this, task, [&] {
    ++screened;
    progress.update(name, screened / (screened + 50));
  });
  SearchOptions options = search_options(task, known_, timer_.queue().device());
  options.effort = job_.arguments.effort;
  options.on_interruption = [&](const Outcome& so_far) {
    const DeviceModel& device = timer_.queue().device().model;
    const Entry* held = known_.find(task.key(), device);
    if (!task.is_users() || (held != nullptr && noted(*held, "unfinished").empty())) return;
    Entry entry = entry_of(so_far, context_of(task, timer_), timer_.queue().device());
    entry.provenance["unfinished"] = true;
    ledger_.add(entry);
  };
  cooling_.before_problem(roofline_.floor_us(task));
  Outcome outcome;
  try {
    outcome = search(bench.paced, task.spaces(timer_.queue()), options);
  } catch (const Hopeless&) {
    // As if the rest had failed too.
  }
  for (const Attempt& failure : outcome.failures) {
    progress.note(fmt::format("rejected: {} on {}: {}", to_text(failure.candidate), name,
                              failure.trial.error));
    // Any large space of a user's has configs that do not build or run.
    found_fault_ |=
        failure.trial.status == Status::wrong || failure.trial.status == Status::crashed;
  }
  found_fault_ |= !outcome.winner;
  if (!outcome.winner) {
    progress.finish_problem(name + ": no candidate passed");
    return false;
  }
  Entry entry = entry_of(outcome, context_of(task, timer_), timer_.queue().device());
  entry.provenance.merge(bench.notes());
  entry.provenance["run"] = job_.run;
  entry.provenance["variants"] = variants_digest(task);
  if (job_.shard.count > 1) entry.provenance["shard"] = job_.shard.text();
  entry.provenance["effort"] = effort_text(job_.arguments.effort);
  if (item.calls != 1) entry.provenance["calls"] = static_cast<std::int64_t>(item.calls);
  if (!item.label.empty()) entry.provenance["set"] = item.label;
  if (job_.arguments.measures_energy && task.ranks() == 0 && !task.limits_its_trials())
    entry.energy_uj = bench.energy_uj(entry);
  roofline_.describe(task, entry);
  ledger_.add(entry);
  known_.put(entry);
  progress.finish_problem(name + ": " + result_text(entry));
  return true;
}

void Tuning::tune_all(const std::vector<const Item*>& items, Progress& progress) {
  std::vector<const Task*> hopeless;
  for (const Item* item : items) {
    hopeless.push_back(item->task.get());
    if (tune_one(*item, progress)) hopeless.clear();
    if (hopeless.size() == std::min(most_hopeless_problems, items.size())) {
      for (const Task* task : hopeless) journal_.pardon(context_of(*task, timer_));
      return progress.note(
          "kerf: everything fails on this device, so no candidate is blamed; stopping");
    }
    if (const auto begin = Clock::now(); begin >= next_save_) {
      ledger_.publish();
      // Rewriting a large table takes at most a twentieth of the time. The ledger covers the gaps.
      next_save_ = Clock::now() + 20 * (Clock::now() - begin);
    }
  }
}

int Tuning::run(std::vector<const Item*> items) {
  try {
    const bool has_weights =
        std::any_of(items.begin(), items.end(), [](auto item) { return item->calls != 1; });
    if (items.size() > 1 && (has_weights || job_.budget_seconds < 1e8)) put_heaviest_first(items);
    std::vector<double> efforts;
    efforts.reserve(items.size());
    // A sample also pays for evicting the cache and for checking.
    const double overhead_us = 2000 + 10.0 *
                                          static_cast<double>(timer_.queue().device().cache_bytes) /
                                          roofline_.copy_bytes_per_us();
    for (const Item* item : items) efforts.push_back(overhead_us + roofline_.floor_us(*item->task));
    Progress progress(std::move(efforts));
    tune_all(items, progress);
  } catch (const OutOfTime&) {
    return stopped_early;
  } catch (const DeviceFault& fault) {
    die(fault.what());
  }
  return found_fault_ ? finding : done;
}

}  // namespace kerf::bench
