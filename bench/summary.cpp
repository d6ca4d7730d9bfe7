#include "bench/summary.hpp"

#include <fmt/format.h>

#include "bench/text.hpp"
#include "tuner/json.hpp"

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

}  // namespace

std::string result_text(const Entry& entry) {
  return fmt::format("{}, {}, {}", entry.winner.variant, time_text(entry.time_us),
                     speedup_text(entry));
}

void print_summary(const Workload& workload, const Table& table, const DeviceModel& device,
                   bool as_json) {
  Json entries = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "winner", "time", "speed-up", "roofline"}};
  std::map<std::string, std::vector<double>> speedups;
  for (const Item& item : workload) {
    const Entry* entry = table.find(item.task->key(), device);
    if (entry == nullptr) {
      rows.push_back({item.task->text(), "-"});
      continue;
    }
    entries.push_back(kerf::as_json(*entry));
    rows.push_back({item.task->text(), entry->winner.variant, time_text(entry->time_us),
                    speedup_text(*entry),
                    fmt::format("{:.0f}%", 100 * entry->floor_us / entry->time_us)});
    if (const auto speedup = speedup_of(*entry)) speedups[item.label].push_back(*speedup);
  }
  if (as_json) return fmt::print("{}\n", to_text(Json{{"entries", entries}}, 2));

  print_columns(rows, "<<>>>");
  fmt::print("\nSpeed-up over the vendor's plain call on {}, geometric mean:\n", device.name);
  rows.clear();
  for (const auto& [label, values] : speedups) {
    const char* unlabelled = speedups.size() == 1 ? "all" : "others";
    rows.push_back({"", label.empty() ? unlabelled : label,
                    fmt::format("{:.2f}x", geometric_mean(values)),
                    fmt::format("({})", values.size())});
  }
  print_columns(rows, "<<><");
}

}  // namespace kerf::bench
