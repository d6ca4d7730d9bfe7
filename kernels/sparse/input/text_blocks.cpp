#include "kernels/sparse/input/text_blocks.hpp"

#include <bzlib.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

// Small enough to be parsed while it is still in the cache.
constexpr int block_bytes = 1 << 20;

template <class File, class Close>
std::shared_ptr<File> opened(File* file, Close close, const std::string& path) {
  if (file == nullptr) throw InputError(path + ": cannot read: " + std::strerror(errno));
  return {file, close};
}

}  // namespace

TextBlocks::TextBlocks(const std::string& path) {
  if (path.ends_with(".bz2")) {
    read_ = [file = opened(BZ2_bzopen(path.c_str(), "rb"), BZ2_bzclose, path)](char* to,
                                                                               int bytes) {
      const int count = BZ2_bzread(file.get(), to, bytes);
      if (count < 0) throw InputError("damaged bzip2 data");
      return count;
    };
    return;
  }
  // zlib passes plain files through.
  read_ = [file = opened(gzopen(path.c_str(), "rb"), gzclose, path)](char* to, int bytes) {
    const int count = gzread(file.get(), to, bytes);
    int status = Z_OK;
    const std::string message = gzerror(file.get(), &status);
    if (status != Z_OK) throw InputError("cannot read" + message.substr(message.rfind(':')));
    return count;
  };
}

std::string TextBlocks::next() {
  std::string block = std::exchange(rest_, {});
  const std::size_t kept = block.size();
  block.resize(kept + block_bytes);
  block.resize(kept + read_(block.data() + kept, block_bytes));
  if (block.find('\n') == std::string::npos) std::replace(block.begin(), block.end(), '\r', '\n');
  if (block.size() < kept + block_bytes)
    return block.empty() || block.back() == '\n' ? block : block + '\n';
  const std::size_t last = block.rfind('\n');
  if (last == std::string::npos) throw InputError("a line is longer than the limit of 1 MiB");
  rest_ = block.substr(last + 1);
  block.resize(last + 1);
  return block;
}

}  // namespace kerf::sparse
