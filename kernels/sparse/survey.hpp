#pragma once

#include "kernels/portable/random.hpp"
#include "kernels/sparse/csr.hpp"

namespace kerf::sparse {

/// What kerf knows a matrix's structure by. Every field is a sum or a maximum over rows, so the
/// host and any device, in any order, arrive at the same. Tables store the hash: never change it.
struct Survey {
  std::uint64_t hash = 0;
  std::int64_t longest_row = 0, empty_rows = 0;
  std::uint64_t squared_lengths = 0;
  std::int64_t near = 0;      ///< Entries close to the one before them, or to the one above.
  std::int64_t repeated = 0;  ///< Entries of rows with the columns of the row above,
  std::int64_t shifted = 0;   ///< or with its diagonals.
  std::int64_t broken_rows = 0;

  KERF_INLINE Survey& operator+=(const Survey& other) {
    hash += other.hash;
    longest_row = longest_row < other.longest_row ? other.longest_row : longest_row;
    empty_rows += other.empty_rows;
    squared_lengths += other.squared_lengths;
    near += other.near;
    repeated += other.repeated;
    shifted += other.shifted;
    broken_rows += other.broken_rows;
    return *this;
  }
};

/// Reads nothing outside the arrays, whatever the offsets say.
KERF_INLINE Survey survey_row(const Csr& csr, std::int64_t row) {
  const std::int64_t first = csr.offsets[row];
  const std::int64_t end = csr.offsets[row + 1];
  const std::int64_t above = row > 0 ? csr.offsets[row - 1] : 0;
  Survey survey;
  if (above < 0 || first < above || end < first || end > csr.nnz || end - first > 0x7FFFFF00 ||
      (row == 0 && first != 0) || (row == csr.rows - 1 && end != csr.nnz)) {
    survey.broken_rows = 1;
    return survey;
  }
  const auto is_close = [](std::int64_t apart) { return apart >= -8 && apart <= 8; };
  const std::int64_t length = end - first;
  const std::uint64_t salt = scramble(row + 1);
  bool is_repeated = length == first - above;
  bool is_shifted = is_repeated;
  for (std::int64_t i = 0; i < length; ++i) {
    const std::int64_t column = csr.columns[first + i];
    const std::int64_t from_above = above + i < first ? column - csr.columns[above + i] : 99;
    if (column < 0 || column >= csr.cols) survey.broken_rows = 1;
    survey.hash += scramble(salt + column);
    survey.near += is_close(from_above) || (i > 0 && is_close(column - csr.columns[first + i - 1]));
    is_repeated = is_repeated && from_above == 0;
    is_shifted = is_shifted && from_above == 1;
  }
  survey.longest_row = length;
  survey.empty_rows = length == 0;
  survey.squared_lengths = length * length;
  survey.repeated = is_repeated ? length : 0;
  survey.shifted = is_shifted ? length : 0;
  return survey;
}

}  // namespace kerf::sparse
