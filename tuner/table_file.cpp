#include "tuner/table_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "tuner/error.hpp"
#include "tuner/files.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

constexpr int schema_version = 1;
constexpr std::size_t table_limit_mib = 1024;
constexpr int nesting_limit = 64;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

void check_fields(const Json& fields, const fs::path& path) {
  if (!fields.contains("schema_version")) refuse(path, "not a kerf table: no schema_version");
  const Json& version = fields["schema_version"];
  if (version.is_number_integer() && version > schema_version) {
    refuse(path, fmt::format("schema_version {} is from a newer kerf; this one reads up to {}",
                             to_text(version), schema_version));
  }
  if (version != schema_version) refuse(path, "damaged table: schema_version " + to_text(version));
  if (!fields.contains("entries") || !fields["entries"].is_array())
    refuse(path, "damaged table: no list of entries");
}

/// Takes each entry as the parser completes it, so that the whole document never exists.
class EntryTaker {
 public:
  EntryTaker(TableFile& file, bool keeps_texts) : file_(file), keeps_texts_(keeps_texts) {}

  bool operator()(int depth, Json::parse_event_t event, const Json& json) {
    using Event = Json::parse_event_t;
    // Copying and writing JSON recurse, so unbounded nesting would overflow the stack.
    if (depth > nesting_limit)
      throw InputError(fmt::format("not a kerf table: nested more than {} deep", nesting_limit));
    if (depth == 1 && event == Event::key) is_in_entries_ = json == "entries";
    if (depth != 2 || !is_in_entries_ || event == Event::object_start ||
        event == Event::array_start || event == Event::key)
      return true;
    if (fault.empty()) take(json);
    return false;
  }

  /// Kept back, since a newer version is the better explanation.
  std::string fault;

 private:
  void take(const Json& json) {
    try {
      Entry entry = entry_from_json(json);
      if (const auto twin = file_.table.position(entry.problem, entry.device)) {
        throw InputError(fmt::format("same problem and device as entry {}", *twin + 1));
      }
      file_.table.put(std::move(entry));
      if (keeps_texts_) file_.entry_texts.push_back(to_text(json));
    } catch (const InputError& error) {
      fault = fmt::format("entry {}: {}", file_.table.entries().size() + 1, error.what());
    }
  }

  TableFile& file_;
  bool keeps_texts_;
  bool is_in_entries_ = false;
};

}  // namespace

TableFile TableFile::read(const fs::path& path, bool keeps_texts) {
  const std::string text = read_file(path, table_limit_mib);
  TableFile file;
  EntryTaker taker(file, keeps_texts);
  try {
    file.fields = Json::parse(text, std::ref(taker));
    if (file.fields.contains("finished_shards"))
      file.fields["finished_shards"].get_to(file.table.finished_shards);
  } catch (const Json::exception& error) {
    refuse(path, "damaged table: " + cause_of(error));
  } catch (const InputError& error) {
    refuse(path, error.what());
  }
  check_fields(file.fields, path);
  if (!taker.fault.empty()) refuse(path, "damaged table: " + taker.fault);
  file.fields.erase("entries");
  return file;
}

void TableFile::write(const fs::path& path) {
  if (!table.finished_shards.empty()) fields["finished_shards"] = table.finished_shards;
  std::string text = "{\n";
  for (const auto& item : fields.items()) {
    text += fmt::format("  {}: {},\n", to_text(Json(item.key())), to_text(item.value()));
  }
  text += "  \"entries\": [";
  const char* separator = "\n    ";
  for (const std::string& entry : entry_texts)
    text.append(std::exchange(separator, ",\n    ")).append(entry);
  write_atomically(path, text + "\n  ]\n}\n");
}

Table Table::load(const fs::path& path) { return TableFile::read(path, false).table; }

void update_table(const fs::path& path, const TableUpdate& update) {
  TableFile file = fs::exists(path) ? TableFile::read(path) : TableFile();
  for (const Entry& entry : update.entries) {
    file.table.put(entry);
    file.entry_texts.resize(file.table.entries().size());
    file.entry_texts[*file.table.position(entry.problem, entry.device)] = to_text(as_json(entry));
  }
  file.table.finished_shards.insert(update.finished_shards.begin(), update.finished_shards.end());
  file.write(path);
}

}  // namespace kerf
