#pragma once

#include <functional>
#include <string>

namespace kerf::sparse {

/// A text file, plain or compressed, in blocks of whole lines.
class TextBlocks {
 public:
  explicit TextBlocks(const std::string& path);

  /// Ends with '\n', or is empty at the end of the file. Throws InputError, without the path.
  std::string next();

 private:
  std::function<int(char*, int)> read_;
  std::string rest_;
};

}  // namespace kerf::sparse
