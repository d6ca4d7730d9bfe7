// Tables are read with simdjson, since applications wait for this at every start.

#include <fmt/format.h>
#include <simdjson.h>

#include <future>
#include <span>

#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/table_file.hpp"

namespace kerf {
namespace {

using Element = simdjson::dom::element;

constexpr int schema_version = 1;
constexpr std::size_t limit_mib = 1024;
// Copying and writing JSON recurse, so unbounded nesting would overflow the stack.
constexpr std::size_t nesting_limit = 64;

template <class T>
T as(Element element, const char* expected) {
  T held{};
  if (element.get(held) == simdjson::SUCCESS) return held;
  throw InputError(fmt::format("{:.80} is not {}", simdjson::minify(element), expected));
}

auto object(Element element) { return as<simdjson::dom::object>(element, "an object"); }

template <class Read>
auto field(Element parent, std::string_view name, Read read, bool is_needed = true) {
  Element element;
  if (object(parent).at_key(name).get(element) != simdjson::SUCCESS) {
    if (is_needed) throw InputError(fmt::format("\"{}\" is missing", name));
    return decltype(read(element)){};
  }
  try {
    return read(element);
  } catch (const InputError& error) {
    throw InputError(fmt::format("\"{}\": {}", name, error.what()));
  }
}

template <class Read>
auto optional_field(Element parent, std::string_view name, Read read) {
  return field(parent, name, read, false);
}

std::string text(Element element) { return std::string(as<std::string_view>(element, "text")); }

std::int64_t integer(Element element) { return as<std::int64_t>(element, "a whole number"); }

double amount(Element element) {
  const auto number = as<double>(element, "a time");
  if (number < 0) throw InputError(fmt::format("{} is not a time", number));
  return number;
}

template <auto read>
auto or_null(Element element) {
  return element.is_null() ? std::nullopt : std::optional(read(element));
}

template <auto read>
auto list_of(Element element) {
  const auto items = as<simdjson::dom::array>(element, "a list");
  std::vector<decltype(read(element))> list;
  list.reserve(items.size());
  for (const Element item : items) list.push_back(read(item));
  return list;
}

std::map<std::string, Value> values(Element element) {
  std::map<std::string, Value> map;
  for (const auto [name, value] : object(element)) {
    map.emplace_hint(map.end(), name,
                     value.is_bool()     ? Value(as<bool>(value, ""))
                     : value.is_string() ? Value(text(value))
                                         : Value(integer(value)));
  }
  return map;
}

Config config(Element element) {
  Config config;
  for (const auto [name, value] : object(element)) {
    config.insert(config.end(), value.is_string() ? textual(std::string(name), text(value))
                                                  : Config::value_type(name, integer(value)));
  }
  return config;
}

Candidate candidate(Element e) { return {field(e, "variant", text), field(e, "config", config)}; }

DeviceModel device(Element e) {
  return {field(e, "name", text), static_cast<int>(optional_field(e, "compute_units", integer))};
}

Freshness freshness(Element e) {
  return {optional_field(e, "source", text), optional_field(e, "compiler", text),
          optional_field(e, "kokkos", text), optional_field(e, "library", text)};
}

VariantBest variant_best(Element e) {
  return {candidate(e), field(e, "time_us", amount), optional_field(e, "setup_us", amount)};
}

Entry entry(Element e) {
  Entry entry{field(e, "problem", values),
              field(e, "device", device),
              candidate(e),
              field(e, "time_us", amount),
              field(e, "baseline_us", or_null<amount>),
              field(e, "floor_us", amount),
              optional_field(e, "setup_us", amount),
              optional_field(e, "extra_bytes", integer),
              optional_field(e, "break_even_calls", or_null<integer>),
              optional_field(e, "cache", text),
              optional_field(e, "samples_us", list_of<amount>),
              optional_field(e, "baseline_samples_us", list_of<amount>),
              optional_field(e, "best_of_variant", list_of<variant_best>),
              optional_field(e, "freshness", freshness),
              optional_field(e, "provenance", values),
              optional_field(e, "energy_uj", or_null<amount>),
              optional_field(e, "flops", amount),
              optional_field(e, "bytes", amount),
              optional_field(e, "imported", values)};
  field(e, "problem", [](Element problem) { return field(problem, "family", text); });
  return entry;
}

Element root_of(simdjson::dom::parser& parser, const std::string& content) {
  Element root;
  const std::size_t mark = content.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const bool needs_padding = content.capacity() - content.size() < simdjson::SIMDJSON_PADDING;
  auto error = parser.allocate(content.size(), nesting_limit);
  if (error == simdjson::SUCCESS)
    error = parser.parse(content.data() + mark, content.size() - mark, needs_padding).get(root);
  if (error == simdjson::SUCCESS) return root;
  if (error == simdjson::DEPTH_ERROR)
    throw InputError(fmt::format("nested more than {} deep", nesting_limit));
  try {
    // Only the slower library names the line.
    const Json whole = Json::parse(content);
  } catch (const Json::exception& fault) {
    throw InputError(cause_of(fault));
  }
  throw InputError(simdjson::error_message(error));
}

std::vector<Entry> entries_in(std::span<const Element> elements, std::size_t before) {
  std::vector<Entry> entries;
  entries.reserve(elements.size());
  try {
    for (const Element element : elements) entries.push_back(entry(element));
  } catch (const InputError& error) {
    throw InputError(fmt::format("entry {}: {}", before + entries.size() + 1, error.what()));
  }
  return entries;
}

/// A large table's entries are built on several threads, since that takes longer than parsing.
void take_entries(const std::vector<Element>& elements, Table& table) {
  const std::size_t share = std::max<std::size_t>(elements.size() / 8 + 1, 4096);
  std::vector<std::future<std::vector<Entry>>> parts;
  for (std::size_t first = 0; first < elements.size(); first += share) {
    const auto part = std::span(elements).subspan(first, std::min(share, elements.size() - first));
    parts.push_back(std::async(first == 0 ? std::launch::deferred : std::launch::async, entries_in,
                               part, first));
  }
  table.reserve(elements.size());
  for (auto& part : parts) {
    for (Entry& one : part.get()) {
      const std::size_t count = table.entries().size();
      if (const std::size_t place = table.put(std::move(one)); place != count)
        throw InputError(
            fmt::format("entry {}: same problem and device as entry {}", count + 1, place + 1));
    }
  }
}

}  // namespace

Json read_json(const std::filesystem::path& path, std::size_t most_mib) {
  return parse_json(read_file(path, most_mib), path.string());
}

Json parse_json(const std::string& content, const std::string& origin) {
  try {
    simdjson::dom::parser parser;
    root_of(parser, content);
    return Json::parse(content);
  } catch (const InputError& error) {
    throw InputError(origin + ": " + error.what());
  }
}

Entry read_entry(const std::string& text) {
  simdjson::dom::parser parser;
  return entry(root_of(parser, text));
}

TableFile TableFile::read(const std::filesystem::path& path, bool keeps_texts) {
  return parse(read_file(path, limit_mib), path.string(), keeps_texts);
}

TableFile TableFile::parse(const std::string& content, const std::string& origin,
                           bool keeps_texts) {
  simdjson::dom::parser parser;
  TableFile file;
  std::string verdict = "damaged table: ";
  try {
    const Element root = root_of(parser, content);
    if (root["schema_version"].error() != simdjson::SUCCESS) {
      verdict = "not a kerf table: ";
      throw InputError("no schema_version");
    }
    const std::int64_t version = field(root, "schema_version", integer);
    if (version > schema_version) {
      verdict = "";
      throw InputError(
          fmt::format("schema_version {} is from a newer kerf; this one reads up to {}", version,
                      schema_version));
    }
    if (version != schema_version) throw InputError(fmt::format("schema_version {}", version));
    simdjson::dom::array entries;
    if (root["entries"].get(entries) != simdjson::SUCCESS) throw InputError("no list of entries");
    std::vector<Element> elements;
    for (const Element element : entries) {
      elements.push_back(element);
      if (keeps_texts) file.entry_texts.push_back(simdjson::minify(element));
    }
    take_entries(elements, file.table);
    for (const std::string& shard : optional_field(root, "finished_shards", list_of<text>))
      file.table.finished_shards.insert(shard);
    for (const auto [name, value] : object(root)) {
      if (name != "entries") file.fields[std::string(name)] = Json::parse(simdjson::minify(value));
    }
  } catch (const InputError& error) {
    throw InputError(origin + ": " + verdict + error.what());
  }
  return file;
}

}  // namespace kerf
