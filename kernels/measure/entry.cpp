#include "kernels/measure/entry.hpp"

#include <fmt/chrono.h>

#include "kerf/config.hpp"
#include "kernels/runtime/host.hpp"
#include "kernels/runtime/library_files.hpp"

namespace kerf {

TrialContext context_of(const Task& task, const Timer& timer) {
  const Device& device = timer.queue().device();
  return {task.key(), device.model, device.uuid, to_text(timer.cache()), task.variants()};
}

SearchOptions search_options(const Task& task, const Table& known, const Device& device) {
  const auto distance = [&task](const ProblemKey& stored) { return task.distance(stored); };
  return {.calls = calls_of(task.key()), .hints = [&, distance] {
            return hints_from(known, {{}, device.model, distance});
          }};
}

Provenance provenance_now(const Device& device) {
  Provenance provenance = telemetry(device);
  provenance["host"] = host_name();
  provenance["uuid"] = device.uuid;
  // To the millisecond, since the later of two entries replaces the earlier.
  const auto now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  provenance["date"] =
      fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(static_cast<std::time_t>(now / 1000)), now % 1000);
  provenance["kerf"] = std::string(KERF_VERSION);
  return provenance;
}

Entry entry_of(const Outcome& outcome, const TrialContext& context, const Device& device) {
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
  entry.provenance = provenance_now(device);
  if (!late_libraries_digest().empty()) entry.provenance["libraries"] = late_libraries_digest();
  entry.provenance["evaluations"] = static_cast<std::int64_t>(outcome.evaluations);
  return entry;
}

}  // namespace kerf
