#include "bench/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "bench/shape_list.hpp"
#include "bench/text.hpp"
#include "kernels/crew.hpp"
#include "tuner/error.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

/// Adds "key=value,key=value".
void add_pairs(Fields& fields, std::string_view text, const std::string& origin) {
  while (!text.empty()) {
    const std::string_view pair = trimmed(text.substr(0, text.find(',')));
    text.remove_prefix(std::min(text.find(','), text.size() - 1) + 1);
    if (pair.empty()) continue;
    const auto equals = pair.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(fmt::format("{}: '{}' is not key=value", origin, pair));
    }
    const std::string key = lower_case(trimmed(pair.substr(0, equals)));
    if (!fields.emplace(key, trimmed(pair.substr(equals + 1))).second) {
      throw InputError(fmt::format("{}: '{}' is given twice", origin, key));
    }
  }
}

Record read_inline(const std::string& text) {
  const auto colon = text.find(':');
  Record record{{{"family", std::string(trimmed(text.substr(0, colon)))}}, "", text};
  add_pairs(record.fields, std::string_view(text).substr(colon + 1), text);
  return record;
}

std::vector<Record> read_table(const fs::path& path) {
  std::vector<Record> records;
  const Table table = Table::load(path);
  for (const Entry& entry : table.entries()) {
    Record record{{}, "", fmt::format("{}: entry {}", path.string(), records.size() + 1)};
    for (const auto& [key, value] : entry.problem) record.fields[key] = to_text(value);
    for (const Family& family : families()) {
      if (family.name != record.fields["family"]) continue;
      for (const std::string_view key : family.derived_keys) record.fields.erase(std::string(key));
    }
    records.push_back(std::move(record));
  }
  return records;
}

std::vector<Record> read_source(const std::string& source, const Fields& defaults) {
  std::error_code ignored;  // An inline problem may be too long for a file name.
  if (!fs::exists(source, ignored)) {
    if (source.find(':') != std::string::npos) return {read_inline(source)};
    throw InputError(source + ": no such file, and an inline problem starts as in gemm:m=...");
  }
  const std::string name = lower_case(fs::path(source).filename().string());
  if (name.ends_with(".json")) return read_table(source);
  if (std::regex_search(name, std::regex(R"(\.(mtx|mm)(\.gz|\.bz2)?$)"))) {
    return {{{{"matrix", source}}, "", source}};
  }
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
    const double calls = take_calls(record.fields, defaults, family);
    return {family.parse(record.fields), std::move(record.label), std::move(record.origin), calls};
  } catch (const InputError& error) {
    const std::string cause = error.what();
    throw InputError(cause.starts_with(record.origin + ":") ? cause : record.origin + ": " + cause);
  }
}

}  // namespace

Workload read_workload(const WorkloadArguments& arguments) {
  Fields defaults;
  for (const std::string& pairs : arguments.defaults) add_pairs(defaults, pairs, "--set");
  Workload workload;
  for (const std::string& source : arguments.sources) {
    std::vector<Record> records = read_source(source, defaults);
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
  // The timer's eviction buffer, and a plan's workspace.
  const double reserve = 3.0 * static_cast<double>(queue.device().cache_bytes) + (256 << 20);
  const double needed = item.task->testbed_bytes() + reserve;
  const auto available = static_cast<double>(queue.available_memory());
  if (needed <= available) return;
  throw InputError(fmt::format(
      "{}: does not fit in memory: checking and timing it takes {}, and {} has {} free",
      item.origin, bytes_text(needed), queue.device().model.name, bytes_text(available)));
}

}  // namespace kerf::bench
