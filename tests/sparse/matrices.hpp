#pragma once

#include <functional>
#include <random>
#include <set>

#include "kernels/sparse/input/matrix.hpp"

namespace kerf::sparse {

using SharedMatrix = std::shared_ptr<const Matrix>;

/// `length(row)` entries in each row, at random columns.
inline SharedMatrix random_matrix(int rows, int cols, const std::function<int(int)>& length,
                                  std::mt19937& random) {
  Matrix matrix{cols};
  for (int row = 0; row < rows; ++row) {
    std::set<std::int32_t> columns;
    for (const int wanted = std::min(length(row), cols); std::ssize(columns) < wanted;) {
      columns.insert(static_cast<std::int32_t>(random() % cols));
    }
    matrix.columns.insert(matrix.columns.end(), columns.begin(), columns.end());
    matrix.offsets.push_back(std::ssize(matrix.columns));
  }
  matrix.take_survey();
  return std::make_shared<const Matrix>(std::move(matrix));
}

}  // namespace kerf::sparse
