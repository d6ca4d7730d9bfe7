#include "tuner/merge.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <tuple>

#include "tuner/table_file.hpp"

namespace kerf {
namespace {

/// By the text of the entry, which keeps fields unknown to kerf and makes repeats one.
using Measurements = std::map<std::string, Entry>;

const std::string& representative(const Measurements& measurements) {
  const Entry& newest = std::max_element(measurements.begin(), measurements.end(),
                                         [](const auto& left, const auto& right) {
                                           return date_of(left.second) < date_of(right.second);
                                         })
                            ->second;
  const auto conditions = [](const Entry& entry) {
    return std::tuple(entry.freshness.compiler, entry.freshness.kokkos, entry.cache,
                      noted(entry, "variants"));
  };
  std::multimap<double, const std::string*> by_time;
  for (const auto& [text, entry] : measurements) {
    if (conditions(entry) == conditions(newest)) by_time.emplace(entry.time_us, &text);
  }
  return *std::next(by_time.begin(), std::ssize(by_time) / 2)->second;
}

std::vector<std::string> missing_among(const std::set<std::string>& seen,
                                       const std::set<std::string>& finished) {
  constexpr int most_shards = 1 << 20;
  std::set<int> counts;
  for (const std::string& shard : seen) {
    if (int count = 0; std::sscanf(shard.c_str(), "%*d/%7d", &count) == 1 && count <= most_shards)
      counts.insert(count);
  }
  std::vector<std::string> missing;
  for (const int count : counts) {
    for (int index = 0; index < count; ++index) {
      if (std::string shard = fmt::format("{}/{}", index, count); !finished.contains(shard))
        missing.push_back(std::move(shard));
    }
  }
  return missing;
}

}  // namespace

MergeOutcome merge_tables(std::vector<std::filesystem::path> inputs,
                          const std::set<std::string>& excluded,
                          const std::filesystem::path& output) {
  if (exists(output)) inputs.push_back(output);
  std::map<std::string, Measurements> by_identity;
  std::map<std::string, Json> other_fields;
  std::set<std::string> finished, seen, left_out;
  for (const auto& path : inputs) {
    const TableFile file = TableFile::read(path);
    for (const auto& field : file.fields.items()) {
      Json& kept = other_fields[field.key()];
      if (kept.is_null() || to_text(kept) < to_text(field.value())) kept = field.value();
    }
    finished.insert(file.table.finished_shards.begin(), file.table.finished_shards.end());
    for (std::size_t i = 0; i < file.entry_texts.size(); ++i) {
      const Entry& entry = file.table.entries()[i];
      seen.insert(noted(entry, "shard"));
      if (excluded.contains(noted(entry, "host")) || excluded.contains(noted(entry, "uuid"))) {
        left_out.insert(file.entry_texts[i]);
      } else {
        by_identity[identity_of(entry.problem, entry.device)].emplace(file.entry_texts[i], entry);
      }
    }
  }
  TableFile merged;
  for (const auto& [name, value] : other_fields) merged.fields[name] = value;
  merged.table.finished_shards = finished;
  for (const auto& [identity, measurements] : by_identity)
    merged.entry_texts.push_back(representative(measurements));
  merged.write(output);
  seen.insert(finished.begin(), finished.end());
  return {by_identity.size(), left_out.size(), missing_among(seen, finished)};
}

}  // namespace kerf
