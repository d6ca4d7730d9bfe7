#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "tuner/candidate.hpp"
#include "tuner/identity.hpp"
#include "tuner/statistics.hpp"

namespace kerf {

struct VariantBest {
  Candidate candidate;
  double time_us = 0;
  double setup_us = 0;
};

/// The winner of one problem on one device model. results/table.schema.json explains the fields.
struct Entry {
  ProblemKey problem;
  DeviceModel device;
  Candidate winner;
  double time_us = 0;
  std::optional<double> baseline_us;
  double floor_us = 0;
  double setup_us = 0;
  std::int64_t extra_bytes = 0;
  std::optional<std::int64_t> break_even_calls;
  std::string cache;
  Samples samples_us;
  Samples baseline_samples_us;
  std::vector<VariantBest> best_of_variant;
  Freshness freshness;
  Provenance provenance;
  std::optional<double> energy_uj;
  double flops = 0, bytes = 0;
  /// Source and method, if kerf did not measure it. Such an entry never serves a plan.
  Provenance imported;
};

/// Empty if the entry does not say.
std::string noted(const Provenance& facts, const std::string& name);
std::string noted(const Entry& entry, const std::string& name);
/// 0 if it is missing or no number.
double noted_number(const Provenance& facts, const std::string& name);
double noted_number(const Entry& entry, const std::string& name);

/// When it was measured, as text that sorts by time. Empty if it does not say.
std::string date_of(const Entry& entry);

/// Equal for entries that replace each other.
std::string identity_of(const ProblemKey& problem, const DeviceModel& device);

/// At most one entry for each problem and device model.
class Table {
 public:
  /// Throws InputError for a missing, damaged or newer file.
  static Table load(const std::filesystem::path& path);

  /// Adds the entry, in place of any for the same problem and device model.
  /// Returns its position.
  std::size_t put(Entry entry);
  void reserve(std::size_t entries) { entries_.reserve(entries); }

  [[nodiscard]] const Entry* find(const ProblemKey& problem, const DeviceModel& device) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  std::set<std::string> finished_shards;  ///< As in "1/4".

 private:
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> positions_;
};

/// kerf's own results, under the tables that KERF_TABLE lists, separated by colons. The last has
/// the last word. They are read once. Throws InputError if one cannot be.
const Table& standard_table();

struct TableUpdate {
  std::vector<Entry> entries;
  std::set<std::string> finished_shards = {};
};

/// Puts the update into the table file, creating it if need be. The file is read again first
/// and replaced atomically; whatever else it holds is kept, fields unknown to kerf included.
void update_table(const std::filesystem::path& path, const TableUpdate& update);

}  // namespace kerf
