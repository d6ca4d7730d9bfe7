#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace kerf {

/// The whole file. Throws InputError if it cannot be read or is larger than `limit_mib`.
std::string read_file(const std::filesystem::path& path, std::size_t limit_mib);

/// Readers, and a crash at any moment, find either the old content or the new.
void write_atomically(const std::filesystem::path& path, std::string_view content);

/// A new file, written without buffering: what `append` accepted survives a killed process.
class NewFile {
 public:
  /// Creates `prefix` + a unique part + `suffix`.
  NewFile(const std::filesystem::path& prefix, std::string_view suffix);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  void append(std::string_view content);
  void flush_to_disk();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace kerf
