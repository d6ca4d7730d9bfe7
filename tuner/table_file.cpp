#include "tuner/table_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "tuner/files.hpp"

namespace kerf {

namespace fs = std::filesystem;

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
    const std::size_t place = file.table.put(entry);
    file.entry_texts.resize(file.table.entries().size());
    file.entry_texts[place] = to_text(as_json(entry));
  }
  file.table.finished_shards.insert(update.finished_shards.begin(), update.finished_shards.end());
  file.write(path);
}

}  // namespace kerf
