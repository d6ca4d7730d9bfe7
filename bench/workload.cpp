#include "bench/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "bench/calls/log.hpp"
#include "bench/shape_list.hpp"
#include "bench/text.hpp"
#include "kernels/crew.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/table_file.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

std::vector<Record> read_table(const fs::path& path, const std::string& text) {
  std::vector<Record> records;
  const Table table = TableFile::parse(text, path.string(), false).table;
  for (const Entry& entry : table.entries()) {
    Record record{{}, "", fmt::format("{}: entry {}", path.string(), records.size() + 1)};
    for (const auto& [key, value] : entry.problem) record.fields[key] = to_text(value);
    for (const Family& family : families()) {
      if (family.name != record.fields["family"]) continue;
      for (const std::string_view key : family.derived_keys) record.fields.erase(std::string(key));
    }
    record.label = noted(entry, "set");
    record.repeats =
        entry.problem.contains("calls") ? 1 : std::max(1.0, noted_number(entry, "calls"));
    records.push_back(std::move(record));
  }
  return records;
}

std::vector<Record> read_source(const std::string& source, const Fields& defaults,
                                Omissions& omissions) {
  std::error_code ignored;  // An inline problem may be too long for a file name.
  if (!fs::exists(source, ignored)) {
    if (source.find(':') != std::string::npos) return {{inline_fields(source, source), "", source}};
    throw InputError(source + ": no such file, and an inline problem starts as in gemm:m=...");
  }
  const std::string name = lower_case(fs::path(source).filename().string());
  if (name.ends_with(".json")) {
    const std::string text = read_file(source, 1024);
    const bool is_table =
        text.find("\"schema_version\"") != text.npos || text.find("\"run\"") == text.npos;
    if (is_table) return read_table(source, text);
    return {{{{"family", "command"}, {"file", source}}, "", source}};
  }
  for (const char* ending : {".mtx", ".mtx.gz", ".mtx.bz2", ".mm", ".mm.gz", ".mm.bz2"}) {
    if (name.ends_with(ending)) return {{{{"matrix", source}}, "", source}};
  }
  if (auto calls = read_call_log(source, omissions)) return std::move(*calls);
  return read_shape_list(source, defaults);
}

bool has_key(const Family& family, const std::string& key) {
  return std::find(family.keys.begin(), family.keys.end(), key) != family.keys.end();
}

Family family_of(Fields fields, const Fields& defaults) {
  fields.insert(defaults.begin(), defaults.end());
  return fields.contains("family") ? family_named(lower_case(fields["family"]))
                                   : family_for(fields);
}

/// Any problem may have `calls`. It stays among the fields only if it can change the winner.
double take_calls(Fields& fields, const Fields& defaults, const Family& family) {
  if (defaults.contains("calls")) fields.emplace("calls", defaults.at("calls"));
  if (!fields.contains("calls")) return 1;
  const Fields own{{"calls", fields["calls"]}};
  if (!has_key(family, "calls")) fields.erase("calls");
  return static_cast<double>(
      FieldReader(own, std::array<std::string_view, 1>{"calls"}).size("calls"));
}

Item item_of(Record record, const Fields& defaults) {
  try {
    const Family family = family_of(record.fields, defaults);
    record.fields.erase("family");
    for (const auto& [key, value] : defaults) {
      // A key of another family is for other problems; one of none is refused by `parse`.
      const auto knows = [&key = key](const Family& other) { return has_key(other, key); };
      if (key == "family" || key == "calls") continue;
      if (knows(family) || std::none_of(families().begin(), families().end(), knows)) {
        record.fields.emplace(key, value);
      }
    }
    const double calls = record.repeats * take_calls(record.fields, defaults, family);
    return {family.parse(record.fields), std::move(record.label), std::move(record.origin), calls};
  } catch (const InputError& error) {
    const std::string cause = error.what();
    throw InputError(cause.starts_with(record.origin + ":") ? cause : record.origin + ": " + cause);
  }
}

}  // namespace

std::size_t fewest_for_95pct(std::vector<double> weights) {
  std::sort(weights.begin(), weights.end(), std::greater());
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  if (weights.empty()) return 0;
  return 1 + std::lower_bound(weights.begin(), weights.end(), 0.95 * weights.back()) -
         weights.begin();
}

Workload read_workload(const WorkloadArguments& arguments, Omissions* omissions) {
  Omissions unasked;
  Fields defaults;
  for (const std::string& pairs : arguments.defaults) add_pairs(defaults, pairs, "--set");
  Workload workload;
  for (const std::string& source : arguments.sources) {
    std::vector<Record> records =
        read_source(source, defaults, omissions != nullptr ? *omissions : unasked);
    if (records.empty()) throw InputError(source + ": holds no problems");
    for (Record& record : records) workload.push_back(item_of(std::move(record), defaults));
  }
  return workload;
}

Workload without_repeats(Workload workload) {
  std::map<ProblemKey, std::size_t> places;
  Workload distinct;
  for (Item& item : workload) {
    const auto [place, is_new] = places.emplace(identifying(item.task->key()), distinct.size());
    if (is_new) {
      distinct.push_back(std::move(item));
    } else {
      distinct[place->second].calls += item.calls;
    }
  }
  return distinct;
}

void require_ranks(const Item& item) {
  if (item.task->ranks() == 0 || item.task->ranks() == Crew::size()) return;
  throw InputError(fmt::format("{}: needs {} ranks, but {} were started", item.origin,
                               item.task->ranks(), Crew::size()));
}

void require_memory(const Item& item, const Queue& queue) {
  const double needed = bytes_to_tune(*item.task, queue.device());
  const auto available = static_cast<double>(queue.available_memory());
  if (needed <= available) return;
  throw InputError(fmt::format(
      "{}: does not fit in memory: checking and timing it takes {}, and {} has {} free",
      item.origin, bytes_text(needed), queue.device().model.name, bytes_text(available)));
}

}  // namespace kerf::bench
