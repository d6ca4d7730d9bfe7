#pragma once

#include "tuner/json.hpp"

namespace kerf {

/// A table with its text, so that rewriting it keeps what this kerf does not know.
struct TableFile {
  Json fields{{"schema_version", 1}};    ///< All but the entries.
  std::vector<std::string> entry_texts;  ///< In the order of the table's entries.
  Table table;

  /// Throws InputError for a missing, damaged or newer file.
  static TableFile read(const std::filesystem::path& path, bool keeps_texts = true);
  static TableFile parse(const std::string& content, const std::string& origin, bool keeps_texts);

  /// Atomically, with one entry a line, for grep and for small diffs.
  void write(const std::filesystem::path& path);
};

/// From its JSON text. Throws InputError naming the field.
Entry read_entry(const std::string& text);

}  // namespace kerf
