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

  /// Atomically, with one entry a line, for grep and for small diffs.
  void write(const std::filesystem::path& path);
};

}  // namespace kerf
