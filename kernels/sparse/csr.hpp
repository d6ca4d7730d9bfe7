#pragma once

#include <cstdint>

#include "kernels/integers.hpp"

namespace kerf::sparse {

/// Row offsets of either width. Asking which costs less than compiling each kernel twice.
struct Offsets {
  const void* data = nullptr;
  bool is_wide = false;

  KERF_ANYWHERE std::int64_t operator[](std::int64_t row) const {
    return is_wide ? static_cast<const std::int64_t*>(data)[row]
                   : static_cast<const std::int32_t*>(data)[row];
  }
};

/// A matrix in compressed rows, counted from 0. A row's columns may be in any order, and repeat.
struct Csr {
  std::int64_t rows = 0, cols = 0, nnz = 0;
  Offsets offsets;
  const std::int32_t* columns = nullptr;
  const void* values = nullptr;

  [[nodiscard]] KERF_ANYWHERE int length_of(std::int64_t row) const {
    return static_cast<int>(offsets[row + 1] - offsets[row]);
  }
};

}  // namespace kerf::sparse
