#include <cstdlib>
#include <cstring>
#include <sstream>

#include "tuner/table_file.hpp"

// The tables of results/, each ended by a zero, and then another zero. A static library cannot
// find the folder that it was installed beside.
asm(".pushsection .rodata\n"
    "kerf_built_in_tables:\n"
#include "built_in_tables.inc"
    ".byte 0\n"
    ".popsection");
extern "C" const char kerf_built_in_tables[] __attribute__((visibility("hidden")));

namespace kerf {

const Table& standard_table() {
  static const Table* const standard = [] {
    Table all;
    const auto add = [&](const Table& table) {
      for (const Entry& entry : table.entries()) {
        if (entry.imported.empty()) all.put(entry);
      }
    };
    for (const char* text = kerf_built_in_tables; *text != '\0'; text += std::strlen(text) + 1)
      add(TableFile::parse(text, "a built-in table", false).table);
    const char* listed = std::getenv("KERF_TABLE");
    std::istringstream paths(listed != nullptr ? listed : "");
    for (std::string path; std::getline(paths, path, ':');) {
      if (!path.empty()) add(Table::load(path));
    }
    return new Table(std::move(all));
  }();
  return *standard;
}

}  // namespace kerf
