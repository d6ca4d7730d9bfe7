#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/sparse/survey.hpp"

namespace kerf::sparse {

/// The most rows or columns: column indices have 32 bits.
inline constexpr std::int64_t most_rows = 0x7FFFFFFF;

/// All that is kept of a file's values. Tuning uses random ones.
struct ValueSums {
  bool are_complex = false;
  long double real = 0, imaginary = 0, squares = 0;
};

/// A matrix's structure on the host, each row's columns rising.
struct Matrix {
  std::int64_t cols = 0;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int32_t> columns;
  ValueSums values;
  Survey survey;

  [[nodiscard]] std::int64_t rows() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] std::int64_t nnz() const { return offsets.back(); }

  /// Sets `survey`, once the structure is complete.
  void take_survey();
};

/// A Matrix Market file or a generator's name, repeated `tile` times along the diagonal. Recent
/// results are kept. Throws InputError.
std::shared_ptr<const Matrix> load_matrix(const std::string& source, std::int64_t tile);

/// Throws InputError if the host has too little memory for a matrix of that size.
void require_host_memory(const std::string& source, double rows, double entries);

}  // namespace kerf::sparse
