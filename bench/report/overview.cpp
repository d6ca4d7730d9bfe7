#include "bench/report/overview.hpp"

#include <algorithm>
#include <cmath>

#include "tuner/error.hpp"
#include "tuner/journal.hpp"
#include "tuner/pairing.hpp"

namespace kerf::bench {
namespace {

using Devices = std::vector<const DeviceResults*>;

bool is_baseline(const std::string& variant) {
  static const std::set<std::string> names{"cblas",    "cublas",    "hipblas",
                                           "eigen",    "cusparse",  "rocsparse",
                                           "alltoall", "deep_copy", "default"};
  return names.contains(variant);
}

/// Of a vendor's library, and not its plain call.
bool is_vendors(const std::string& variant) {
  constexpr std::array starts{"cublaslt",   "hipblaslt",  "cusparse_",
                              "rocsparse_", "hipsparse_", "nccl"};
  return std::ranges::any_of(starts, [&](const char* start) { return variant.starts_with(start); });
}

/// By name, since the tables come from other builds.
bool is_portable(const std::string& variant) {
  static const std::set<std::string> for_one_vendor{
      "padded", "mfma", "wgmma", "wgmma_single", "mma", "mma_tf32", "mma_split", "thin"};
  return !is_baseline(variant) && !is_vendors(variant) && !for_one_vendor.contains(variant);
}

/// The least time among the variants that `counts`, but never below the winner's, which is surer.
double best_us(const Entry& entry, bool (*counts)(const std::string&)) {
  double least = counts(entry.winner.variant) ? entry.time_us : HUGE_VAL;
  for (const VariantBest& best : entry.best_of_variant) {
    if (counts(best.candidate.variant))
      least = std::min(least, std::max(best.time_us, entry.time_us));
  }
  return least;
}

Breakdown breakdown_of(const Overview& overview, const DeviceResults& device,
                       const std::string& family) {
  Breakdown breakdown{family, &device};
  std::array<std::vector<double>, 3> speedups;
  std::vector<double> shares;
  for (const auto& [number, entry] : device.entries) {
    if (overview.problems[number].family != family || entry->time_us <= 0) continue;
    ++breakdown.problems;
    ++breakdown.wins[entry->winner.variant];
    if (entry->floor_us > 0) shares.push_back(entry->floor_us / entry->time_us);
    if (entry->baseline_us.value_or(0) <= 0) continue;
    const std::array times{std::min(*entry->baseline_us, best_us(*entry, is_vendors)),
                           best_us(*entry, is_portable), entry->time_us};
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (std::isfinite(times.at(i))) speedups.at(i).push_back(*entry->baseline_us / times.at(i));
    }
  }
  for (std::size_t i = 0; i < speedups.size(); ++i) {
    if (!speedups.at(i).empty())
      breakdown.speedups.at(i) = {geometric_mean(speedups.at(i)), speedups.at(i).size()};
  }
  if (!shares.empty()) breakdown.share_of_ceiling = geometric_mean(shares);
  return breakdown;
}

/// An empty family stands for all.
Race race_of(const Overview& overview, const Devices& devices, const std::string& family,
             std::string title) {
  Race race{std::move(title)};
  for (const DeviceResults* device : devices) race.runners.push_back({device});
  for (std::size_t number = 0; number < overview.problems.size(); ++number) {
    const ProblemFacts& problem = overview.problems[number];
    const auto has_it = [&](const DeviceResults* device) {
      return device->entries.contains(number);
    };
    if ((!family.empty() && problem.family != family) || !std::ranges::all_of(devices, has_it))
      continue;
    ++race.problems;
    const auto add = [&](std::optional<double>& sum, std::optional<double> each) {
      sum = sum && each ? std::optional(*sum + problem.calls * *each) : std::nullopt;
    };
    for (Race::Runner& runner : race.runners) {
      const Entry& entry = *runner.device->entries.at(number);
      if (!entry.cache.empty()) race.caches.insert(entry.cache);
      race.has_shared_gpus |= noted_number(entry, "ranks_per_gpu") > 1;
      runner.time_us += problem.calls * entry.time_us;
      add(runner.plain_us, entry.baseline_us);
      add(runner.energy_uj, entry.energy_uj);
    }
  }
  std::ranges::stable_sort(race.runners, {}, [](const auto& one) {
    return std::pair(one.device->is_imported, one.time_us);
  });
  return race;
}

void gather_entries(Overview& overview) {
  std::vector<const Entry*> entries;
  std::vector<ProblemKey> problems;
  for (const Table& table : overview.tables) {
    for (const Entry& entry : table.entries()) {
      entries.push_back(&entry);
      problems.push_back(entry.problem);
    }
  }
  const std::vector<ProblemKey> keys = pairing_keys(problems);
  // Where one device has a warm and a cold time, they are two problems.
  std::set<ProblemKey> has_both_caches;
  std::map<std::pair<std::string, ProblemKey>, std::string> caches;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto first =
        caches.emplace(std::pair(entries[i]->device.name, keys[i]), entries[i]->cache).first;
    if (first->second != entries[i]->cache) has_both_caches.insert(keys[i]);
  }
  std::map<ProblemKey, std::size_t> numbers;
  std::map<std::tuple<std::string, int, bool>, DeviceResults*> devices;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = *entries[i];
    const bool is_imported = !entry.imported.empty();
    ProblemKey key = keys[i];
    const bool is_apart = has_both_caches.contains(key) && entry.cache == "warm";
    key["is_apart"] = is_apart;
    const auto [place, is_new] = numbers.emplace(key, numbers.size());
    if (is_new) {
      overview.problems.push_back({to_text(entry.problem.at("family")),
                                   label_of(entry.problem) + (is_apart ? " (warm cache)" : "")});
    }
    double& calls = overview.problems[place->second].calls;
    calls = std::max(calls, noted_number(entry, "calls"));
    DeviceResults*& device = devices[{entry.device.name, entry.device.compute_units, is_imported}];
    if (device == nullptr)
      device = &overview.devices.emplace_back(DeviceResults{entry.device.name, is_imported});
    const Entry*& held = device->entries[place->second];
    if (held == nullptr || date_of(*held) < date_of(entry)) held = &entry;
  }
}

void gather_races(Overview& overview, const std::set<std::string>& families) {
  Devices measured;
  for (const DeviceResults& device : overview.devices) {
    if (!device.is_imported) measured.push_back(&device);
  }
  if (!measured.empty())
    overview.races.push_back(race_of(overview, measured, "", "Whole workload"));
  for (const std::string& family : families) {
    Devices own, others;
    for (const Breakdown& breakdown : overview.breakdowns) {
      if (breakdown.family == family)
        (breakdown.device->is_imported ? others : own).push_back(breakdown.device);
    }
    if (!own.empty() && families.size() > 1)
      overview.races.push_back(race_of(overview, own, family, family));
    for (const DeviceResults* other : others) {
      Devices runners = own;
      runners.push_back(other);
      overview.races.push_back(
          race_of(overview, runners, family, family + ", beside " + other->name));
    }
  }
}

void gather_gaps(Overview& overview) {
  for (std::size_t number = 0; number < overview.problems.size(); ++number) {
    const std::string& label = overview.problems[number].label;
    const bool was_measured =
        std::ranges::any_of(overview.devices, [&](const DeviceResults& device) {
          return !device.is_imported && device.entries.contains(number);
        });
    for (const DeviceResults& device : overview.devices) {
      if (device.is_imported || !was_measured) continue;
      if (!device.entries.contains(number)) {
        overview.missing.push_back({device.name, label, "not in the tables"});
      } else if (!device.entries.at(number)->baseline_us) {
        overview.failures.push_back({device.name, label, "the plain vendor call failed"});
      }
    }
  }
}

}  // namespace

Overview::Overview(const std::vector<std::string>& table_files) {
  for (const std::string& file : std::set(table_files.begin(), table_files.end())) {
    tables.push_back(Table::load(file));
    for (const RecordedTrial& record : trials_of(file)) {
      if (!record.trial.has_failed()) continue;
      failures.push_back({record.context->device.name, label_of(record.context->problem),
                          to_text(record.candidate) + ": " + record.trial.error});
    }
  }
  gather_entries(*this);
  std::ranges::stable_sort(devices, {}, &DeviceResults::is_imported);
  if (problems.empty()) throw InputError("the tables hold no entries");
  std::set<std::string> families;
  for (const ProblemFacts& problem : problems) families.insert(problem.family);
  for (const std::string& family : families) {
    for (const DeviceResults& device : devices) {
      if (Breakdown one = breakdown_of(*this, device, family); one.problems > 0)
        breakdowns.push_back(std::move(one));
    }
  }
  gather_races(*this, families);
  gather_gaps(*this);
}

}  // namespace kerf::bench
