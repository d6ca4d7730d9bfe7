#include "bench/tune/summary.hpp"

#include <fmt/format.h>

#include "bench/text.hpp"
#include "tuner/json.hpp"
#include "tuner/ledger.hpp"

namespace kerf::bench {
namespace {

std::optional<double> speedup_of(const Entry& entry) {
  if (!entry.baseline_us || entry.time_us <= 0) return std::nullopt;
  return *entry.baseline_us / entry.time_us;
}

std::string speedup_text(const Entry& entry) {
  const auto speedup = speedup_of(entry);
  return speedup ? fmt::format("{:.2f}x", *speedup) : "-";
}

void print_summary(const Workload& workload, const std::vector<const Entry*>& winners,
                   bool as_json) {
  std::string device;
  Json entries = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "winner", "time", "speed-up", "roofline"}};
  std::map<std::string, std::vector<double>> speedups;
  std::vector<double> weights;
  for (std::size_t i = 0; i < workload.size(); ++i) {
    const Item& item = workload[i];
    const Entry* entry = winners[i];
    if (entry == nullptr) {
      rows.push_back({item.task->text(), "-"});
      continue;
    }
    device = entry->device.name;
    weights.push_back(item.calls * entry->baseline_us.value_or(entry->time_us));
    entries.push_back(kerf::as_json(*entry));
    rows.push_back(
        {item.task->text(), entry->winner.variant, time_text(entry->time_us), speedup_text(*entry),
         entry->floor_us > 0 ? fmt::format("{:.0f}%", 100 * entry->floor_us / entry->time_us)
                             : "-"});
    if (const auto speedup = speedup_of(*entry)) speedups[item.label].push_back(*speedup);
  }
  if (as_json)
    return print_json({{"entries", entries}, {"problems_for_95pct", fewest_for_95pct(weights)}});

  print_columns(rows, "<<>>>");
  if (speedups.empty()) return;
  fmt::print("\nSpeed-up over the baseline on {}, geometric mean:\n", device);
  rows.clear();
  for (const auto& [label, values] : speedups) {
    const char* unlabelled = speedups.size() == 1 ? "all" : "others";
    rows.push_back({"", label.empty() ? unlabelled : label,
                    fmt::format("{:.2f}x", geometric_mean(values)),
                    fmt::format("({})", values.size())});
  }
  print_columns(rows, "<<><");
  if (workload.size() > 1 && weights.size() == workload.size()) {
    fmt::print("{} of the {} problems make up 95% of the time.\n", fewest_for_95pct(weights),
               weights.size());
  }
}

/// Only the workers saw the device, and how the ranks were spread over nodes.
std::vector<const Entry*> winners_of(const Job& job, const Workload& workload, const Table& table,
                                     Ledger& ledger) {
  const auto unplaced = [](ProblemKey key) {
    key.erase("ranks_per_node");
    return identifying(key);
  };
  std::map<ProblemKey, const Entry*> found;
  for (const Assignment& assignment : ledger.assignments()) {
    if (assignment.run != job.run) continue;
    for (const ProblemKey& problem : assignment.problems) {
      const Entry* entry = found[identifying(problem)] = table.find(problem, assignment.device);
      found.emplace(unplaced(problem), entry);
    }
  }
  std::vector<const Entry*> winners;
  for (const Item& item : workload) winners.push_back(found[identifying(item.task->key())]);
  return winners;
}

}  // namespace

std::string result_text(const Entry& entry) {
  return fmt::format("{}, {}, {}", entry.winner.variant, time_text(entry.time_us),
                     speedup_text(entry));
}

void conclude(const Job& job, const Workload& workload, int status) {
  Ledger ledger(job.arguments.table);
  Table table = ledger.publish();
  std::vector<const Entry*> winners = winners_of(job, workload, table, ledger);
  print_summary(workload, winners, job.arguments.json);
  if (status == stopped_early) {
    fmt::print(stderr, "kerf: stopped early; run the same command again to go on\n");
  } else if (job.shard.count > 1 && std::count(winners.begin(), winners.end(), nullptr) == 0) {
    ledger.add_finished_shard(job.shard.text());
    ledger.publish();
  }
}

}  // namespace kerf::bench
