#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf {

/// The whole file, plain or gzip. Throws InputError if it is unreadable or above `limit_mib`.
std::string read_file(const std::filesystem::path& path, std::size_t limit_mib);

/// Readers, and a crash at any moment, find either the old content or the new.
void write_atomically(const std::filesystem::path& path, std::string_view content);

/// Tells whether something has changed.
std::string digest_of(std::string_view content);

/// Random rather than a process id: processes on other hosts share the file system.
std::string unique_name();

/// The folder's files with that extension; none if there is no such folder.
std::vector<std::filesystem::path> files_oldest_first(const std::filesystem::path& folder,
                                                      std::string_view extension);

/// Written without buffering: what `append` accepted survives a killed process.
class AppendedFile {
 public:
  /// Creates the file and its folder if need be.
  explicit AppendedFile(std::filesystem::path path);
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;
  ~AppendedFile();

  void append(std::string_view content);
  void flush_to_disk();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// Reads a file that its writer may still be appending to, or may have died in.
class LineReader {
 public:
  explicit LineReader(std::filesystem::path path) : path_(std::move(path)) {}

  /// Passes on the whole lines that are new. An exception from `take` gets the line's number.
  void read_on(const std::function<void(const std::string&)>& take);

  [[nodiscard]] std::int64_t bytes_read() const { return bytes_; }

 private:
  std::filesystem::path path_;
  std::int64_t bytes_ = 0, lines_ = 0;
};

}  // namespace kerf
