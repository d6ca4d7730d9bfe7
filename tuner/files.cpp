#include "tuner/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "tuner/error.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
  const int cause = errno;
  throw InputError(fmt::format("{}: cannot {}: {}", path.string(), action, std::strerror(cause)));
}

// Random rather than a process id: processes on other hosts share the file system.
fs::path unique_path(const fs::path& prefix, std::string_view suffix) {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}{}", prefix.string(), random(), random(), suffix);
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_mib) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) fail("read", path);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > limit_mib << 20) {
      throw InputError(
          fmt::format("{}: larger than the limit of {} MiB", path.string(), limit_mib));
    }
  };
  if (fs::is_regular_file(path)) check_size(fs::file_size(path));

  std::string content;
  std::array<char, 1 << 16> block;
  while (const std::size_t bytes = std::fread(block.data(), 1, block.size(), file.get())) {
    content.append(block.data(), bytes);
    check_size(content.size());
  }
  if (std::ferror(file.get()) != 0) fail("read", path);
  return content;
}

void write_atomically(const fs::path& path, std::string_view content) {
  // Renaming onto a symbolic link would replace the link and leave its target behind.
  const fs::path target = fs::weakly_canonical(path);
  NewFile draft(target.string() + ".", ".tmp");
  try {
    draft.append(content);
    draft.flush_to_disk();
    if (fs::exists(target)) fs::permissions(draft.path(), fs::status(target).permissions());
    if (std::rename(draft.path().c_str(), target.c_str()) != 0) fail("replace", path);
  } catch (...) {
    std::remove(draft.path().c_str());
    throw;
  }
}

NewFile::NewFile(const fs::path& prefix, std::string_view suffix)
    : path_(unique_path(prefix, suffix)),
      descriptor_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("create", path_);
}

NewFile::~NewFile() { ::close(descriptor_); }

void NewFile::append(std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor_, content.data(), content.size());
    if (written < 0 && errno != EINTR) fail("write", path_);
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
}

void NewFile::flush_to_disk() {
  if (::fsync(descriptor_) != 0) fail("write", path_);
}

}  // namespace kerf
