#include "kernels/sparse/input/triplets.hpp"

#include <complex>
#include <span>
#include <utility>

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
  /// Calls `take(row, column, value)` for the entries of those parts, mirrored ones included.
  template <class Take>
  void each_entry(std::size_t first, std::size_t end, const Take& take) const {
    const Symmetry symmetry = assembly_.symmetry;
    const int width = assembly_.values_per_entry;
    for (const Triplets& part : std::span(parts_).subspan(first, end - first)) {
      const double* numbers = part.values.data();
      for (const auto [row, column] : part.places) {
        const Number value(width > 0 ? numbers[0] : 1, width > 1 ? numbers[1] : 0);
        numbers += width;
        take(row, column, value);
        if (symmetry == Symmetry::general || row == column) continue;
        take(column, row,
             symmetry == Symmetry::skew        ? -value
             : symmetry == Symmetry::hermitian ? conj(value)
                                               : value);
      }
    }
  }

  /// A counting sort by row. Each thread takes a run of the parts, with counters of its own.
  void scatter() {
    const std::int64_t rows = assembly_.rows;
    std::int64_t entries = 0;
    for (const Triplets& part : parts_) entries += std::ssize(part.places);
    // The counters take no more memory than the entries.
    const auto threads = std::clamp<std::int64_t>(entries / (rows + (1 << 16)), 1, usable_cores());
    std::vector<std::vector<std::int64_t>> counters(threads);
    std::vector<ValueSums> sums(threads);
    const auto on_each_thread = [&](const auto& work) {
      in_parts(threads, 1, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t thread = first; thread < end; ++thread) {
          work(thread, parts_.size() * thread / threads, parts_.size() * (thread + 1) / threads);
        }
      });
    };
    on_each_thread([&](std::int64_t thread, std::size_t first, std::size_t end) {
      counters[thread].resize(rows);
      ValueSums own;
      each_entry(first, end, [&, counts = counters[thread].data()](int row, int, Number value) {
        ++counts[row];
        own.real += value.real();
        own.imaginary += value.imag();
        own.squares += square(value);
      });
      sums[thread] = own;
    });
    for (const ValueSums& own : sums) {
      matrix_.values.real += own.real;
      matrix_.values.imaginary += own.imaginary;
      matrix_.values.squares += own.squares;
    }
    matrix_.offsets.reserve(rows + 1);
    for (std::int64_t row = 0, next = 0; row < rows; ++row) {
      for (auto& counts : counters) next += std::exchange(counts[row], next);
      matrix_.offsets.push_back(next);
    }
    matrix_.columns.resize(matrix_.nnz());
    on_each_thread([&](std::int64_t thread, std::size_t first, std::size_t end) {
      each_entry(first, end,
                 [to = matrix_.columns.data(), next = counters[thread].data()](
                     int row, int column, Number) { to[next[row]++] = column; });
    });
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
    each_entry(0, parts_.size(), [&](int row, int column, Number value) {
      sums[std::lower_bound(start_of(row), start_of(row + 1), column) - matrix_.columns.begin()] +=
          value;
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
