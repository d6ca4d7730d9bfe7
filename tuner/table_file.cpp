#include <fmt/format.h>

#include <utility>

#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/json.hpp"
#include "tuner/table.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

constexpr int schema_version = 1;
constexpr std::size_t table_limit_mib = 1024;
constexpr int nesting_limit = 64;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

// Copying and writing JSON recurse, so unbounded nesting would overflow the stack.
bool is_nested_within(const Json& json, int levels) {
  if (!json.is_structured()) return true;
  return levels > 0 && std::all_of(json.begin(), json.end(), [&](const Json& child) {
           return is_nested_within(child, levels - 1);
         });
}

Json read_document(const fs::path& path) {
  Json document;
  try {
    document = Json::parse(read_file(path, table_limit_mib));
  } catch (const Json::exception& error) {
    refuse(path, "damaged table: " + cause_of(error));
  }
  if (!is_nested_within(document, nesting_limit)) {
    refuse(path, fmt::format("not a kerf table: nested more than {} deep", nesting_limit));
  }
  if (!document.contains("schema_version")) refuse(path, "not a kerf table: no schema_version");
  const Json& version = document["schema_version"];
  if (version.is_number_integer() && version > schema_version) {
    refuse(path, fmt::format("schema_version {} is from a newer kerf; this one reads up to {}",
                             to_text(version), schema_version));
  }
  if (version != schema_version) refuse(path, "damaged table: schema_version " + to_text(version));
  if (!document["entries"].is_array()) refuse(path, "damaged table: no list of entries");
  return document;
}

/// Entries keep their positions in the document.
Table table_of(const Json& document, const fs::path& path) {
  Table table;
  for (const Json& json : document["entries"]) {
    const std::size_t number = table.entries().size() + 1;
    try {
      Entry entry = entry_from_json(json);
      if (const auto twin = table.position(entry.problem, entry.device)) {
        throw InputError(fmt::format("same problem and device as entry {}", *twin + 1));
      }
      table.put(std::move(entry));
    } catch (const InputError& error) {
      refuse(path, fmt::format("damaged table: entry {}: {}", number, error.what()));
    }
  }
  return table;
}

/// One entry a line, for grep and for small diffs.
std::string text_of(const Json& document) {
  std::string text = "{\n";
  for (const auto& item : document.items()) {
    if (item.key() == "entries") continue;
    text += fmt::format("  {}: {},\n", to_text(Json(item.key())), to_text(item.value()));
  }
  text += "  \"entries\": [";
  const char* separator = "\n    ";
  for (const Json& entry : document["entries"]) {
    text += std::exchange(separator, ",\n    ") + to_text(entry);
  }
  return text + "\n  ]\n}\n";
}

}  // namespace

Table Table::load(const fs::path& path) { return table_of(read_document(path), path); }

void update_table(const fs::path& path, const std::vector<Entry>& entries) {
  Json document = fs::exists(path)
                      ? read_document(path)
                      : Json{{"schema_version", schema_version}, {"entries", Json::array()}};
  Table table = table_of(document, path);
  for (const Entry& entry : entries) {
    table.put(entry);
    document["entries"][*table.position(entry.problem, entry.device)] = as_json(entry);
  }
  write_atomically(path, text_of(document));
}

}  // namespace kerf
