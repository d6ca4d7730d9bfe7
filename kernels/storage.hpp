#pragma once

#include <cstdint>

#include "kernels/integers.hpp"

namespace kerf {

/// How a batch of column-major matrices lies in memory, in elements.
struct Storage {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t ld = 1;
  std::int64_t stride = 0;

  bool operator==(const Storage&) const = default;

  /// From the first element to just past the last.
  [[nodiscard]] std::int64_t span(std::int64_t batch = 1) const {
    if (rows == 0 || columns == 0 || batch == 0) return 0;
    return (batch - 1) * stride + (columns - 1) * ld + rows;
  }

  /// Of the element at that place, counting down columns and then through the batch.
  [[nodiscard]] KERF_ANYWHERE std::int64_t offset_of(std::int64_t element) const {
    const std::int64_t row = peel(element, rows);
    const std::int64_t column = peel(element, columns);
    return row + column * ld + element * stride;
  }
};

}  // namespace kerf
