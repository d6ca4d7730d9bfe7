#pragma once

#include "kernels/sparse/input/matrix.hpp"

namespace kerf::sparse {

struct Coordinate {
  std::int32_t row, column;
};

/// Entries in any order.
struct Triplets {
  std::vector<Coordinate> places;
  std::vector<double> values;  ///< None for a pattern of ones, or one or two for each entry.
};

/// What an entry off the diagonal also stands for.
enum class Symmetry { general, symmetric, skew, hermitian };

struct Assembly {
  std::int64_t rows = 0, cols = 0;
  int values_per_entry = 0;
  Symmetry symmetry = Symmetry::general;
};

/// Mirrors the entries, sums duplicates, and keeps explicit zeros.
Matrix assemble(const Assembly& assembly, const std::vector<Triplets>& parts);

}  // namespace kerf::sparse
