#include "kernels/sparse/input/triplets.hpp"

#include <complex>
#include <numeric>

#include "kernels/sparse/input/threads.hpp"

namespace kerf::sparse {
namespace {

using Number = std::complex<double>;

/// Only the structure is sorted. The values' sums need no order, but for duplicates' squares.
class Assembler {
 public:
  Assembler(const Assembly& assembly, const std::vector<Triplets>& parts)
      : assembly_(assembly), parts_(parts) {
    matrix_.cols = assembly.cols;
    matrix_.values.are_complex = assembly.values_per_entry == 2;
  }

  Matrix assemble() {
    scatter();
    if (sort_rows()) merge_duplicates();
    return std::move(matrix_);
  }

 private:
  /// Calls `take(row, column, value)` for the entries of those rows, mirrored ones included.
  template <class Take>
  void each_entry(std::int64_t first, std::int64_t end, const Take& take) const {
    const Symmetry symmetry = assembly_.symmetry;
    const int width = assembly_.values_per_entry;
    for (const Triplets& part : parts_) {
      const double* numbers = part.values.data();
      for (const auto [row, column] : part.places) {
        const Number value(width > 0 ? numbers[0] : 1, width > 1 ? numbers[1] : 0);
        numbers += width;
        if (row >= first && row < end) take(row, column, value);
        if (symmetry == Symmetry::general || row == column || column < first || column >= end)
          continue;
        take(column, row,
             symmetry == Symmetry::skew        ? -value
             : symmetry == Symmetry::hermitian ? conj(value)
                                               : value);
      }
    }
  }

  /// A counting sort by row. Each thread reads all entries and keeps those of its own rows.
  void scatter() {
    std::vector<std::int64_t>& offsets = matrix_.offsets;
    offsets.assign(assembly_.rows + 2, 0);
    const std::int64_t grain = std::max(rows_worth_a_thread, assembly_.rows / 8);
    std::mutex mutex;
    in_parts(assembly_.rows, grain, [&](std::int64_t first, std::int64_t end) {
      ValueSums sums;
      each_entry(first, end, [&](int row, int /*column*/, Number value) {
        ++offsets[row + std::int64_t{2}];
        sums.real += value.real();
        sums.imaginary += value.imag();
        sums.squares += square(value);
      });
      const std::scoped_lock lock(mutex);
      matrix_.values.real += sums.real;
      matrix_.values.imaginary += sums.imaginary;
      matrix_.values.squares += sums.squares;
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    matrix_.columns.resize(offsets.back());
    in_parts(assembly_.rows, grain, [&](std::int64_t first, std::int64_t end) {
      each_entry(first, end, [&](int row, int column, Number) {
        matrix_.columns[offsets[row + 1]++] = column;
      });
    });
    offsets.pop_back();
  }

  [[nodiscard]] auto start_of(std::int64_t row) {
    return matrix_.columns.begin() + matrix_.offsets[row];
  }

  /// Whether there are duplicates.
  bool sort_rows() {
    std::atomic<bool> has_duplicates = false;
    in_parts(assembly_.rows, rows_worth_a_thread, [&](std::int64_t first, std::int64_t end) {
      for (std::int64_t row = first; row < end; ++row) {
        const auto stop = start_of(row + 1);
        if (std::adjacent_find(start_of(row), stop, std::greater_equal()) == stop) continue;
        std::sort(start_of(row), stop);
        if (std::adjacent_find(start_of(row), stop) != stop) has_duplicates = true;
      }
    });
    return has_duplicates;
  }

  void merge_duplicates() {
    if (assembly_.values_per_entry > 0) square_sums_of_duplicates();
    auto kept = matrix_.columns.begin();
    long double squares = 0;
    for (std::int64_t row = 0; row < assembly_.rows; ++row) {
      const std::int64_t start = kept - matrix_.columns.begin();
      for (auto at = start_of(row); at != start_of(row + 1);) {
        const auto first = at;
        at = std::find_if(at, start_of(row + 1), [&](int column) { return column != *first; });
        squares += static_cast<double>(at - first) * static_cast<double>(at - first);
        *kept++ = *first;
      }
      matrix_.offsets[row] = start;
    }
    matrix_.columns.erase(kept, matrix_.columns.end());
    matrix_.offsets.back() = std::ssize(matrix_.columns);
    if (assembly_.values_per_entry == 0) matrix_.values.squares = squares;
  }

  void square_sums_of_duplicates() {
    std::vector<Number> sums(matrix_.columns.size());
    in_parts(assembly_.rows, rows_worth_a_thread, [&](std::int64_t first, std::int64_t end) {
      each_entry(first, end, [&](int row, int column, Number value) {
        sums[std::lower_bound(start_of(row), start_of(row + 1), column) -
             matrix_.columns.begin()] += value;
      });
    });
    matrix_.values.squares = 0;
    for (const Number sum : sums) matrix_.values.squares += square(sum);
  }

  static long double square(Number value) {
    const long double real = value.real();
    const long double imaginary = value.imag();
    return real * real + imaginary * imaginary;
  }

  const Assembly& assembly_;
  const std::vector<Triplets>& parts_;
  Matrix matrix_;
};

}  // namespace

Matrix assemble(const Assembly& assembly, const std::vector<Triplets>& parts) {
  return Assembler(assembly, parts).assemble();
}

}  // namespace kerf::sparse
