#include "tuner/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>
#include <set>

#include "tuner/error.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
  const int cause = errno;
  throw InputError(fmt::format("{}: cannot {}: {}", path.string(), action, std::strerror(cause)));
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_mib) {
  // zlib passes plain files through.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), &gzclose);
  if (!file) fail("read", path);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > limit_mib << 20) {
      throw InputError(
          fmt::format("{}: larger than the limit of {} MiB", path.string(), limit_mib));
    }
  };
  std::string content;
  if (fs::is_regular_file(path)) {
    check_size(fs::file_size(path));
    // With room to spare, simdjson reads it in place.
    content.reserve(fs::file_size(path) + 256);
  }
  std::array<char, 1 << 16> block;
  for (int bytes = 0; (bytes = gzread(file.get(), block.data(), block.size())) > 0;) {
    content.append(block.data(), bytes);
    check_size(content.size());
  }
  int status = Z_OK;
  const std::string message = gzerror(file.get(), &status);
  if (status != Z_OK)
    throw InputError(path.string() + ": cannot read" + message.substr(message.rfind(':')));
  return content;
}

void write_atomically(const fs::path& path, std::string_view content) {
  // Renaming onto a symbolic link would replace the link and leave its target behind.
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.string() + "." + unique_name() + ".tmp";
  try {
    AppendedFile file(draft);
    file.append(content);
    file.flush_to_disk();
    if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
    if (std::rename(draft.c_str(), target.c_str()) != 0) fail("replace", path);
  } catch (...) {
    std::remove(draft.c_str());
    throw;
  }
}

std::string digest_of(std::string_view content) {
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()));
}

std::string unique_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

std::vector<fs::path> files_oldest_first(const fs::path& folder, std::string_view extension) {
  if (!fs::is_directory(folder)) return {};
  std::set<std::pair<fs::file_time_type, fs::path>> dated;
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == extension) dated.emplace(file.last_write_time(), file.path());
  }
  std::vector<fs::path> files;
  files.reserve(dated.size());
  for (const auto& [time, file] : dated) files.push_back(file);
  return files;
}

void LineReader::read_on(const std::function<void(const std::string&)>& take) {
  std::ifstream file(path_);
  if (!file.seekg(bytes_)) fail("read", path_);
  // A last line without its line end is still being written, or was torn by a crash.
  for (std::string line; std::getline(file, line) && !file.eof(); bytes_ += std::ssize(line) + 1) {
    try {
      ++lines_;
      take(line);
    } catch (const std::exception& error) {
      throw InputError(fmt::format("{}:{}: unreadable journal ({}); delete it to do its work again",
                                   path_.string(), lines_, error.what()));
    }
  }
}

AppendedFile::AppendedFile(fs::path path) : path_(std::move(path)) {
  std::error_code ignored;  // Opening the file names the cause.
  fs::create_directories(path_.parent_path(), ignored);
  descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail("create", path_);
}

AppendedFile::~AppendedFile() { ::close(descriptor_); }

void AppendedFile::append(std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor_, content.data(), content.size());
    if (written < 0 && errno != EINTR) fail("write", path_);
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AppendedFile::flush_to_disk() {
  if (::fsync(descriptor_) != 0) fail("write", path_);
}

}  // namespace kerf
