#pragma once

#include <array>
#include <optional>
#include <span>

#include "kernels/fields.hpp"
#include "kernels/sparse/input/matrix.hpp"
#include "kernels/sparse/problem.hpp"

// A sparse problem as users write it and as tables store it.
namespace kerf::sparse {

inline constexpr std::array<std::string_view, 9> spmm_keys{
    "matrix", "tile", "type", "offsets", "beta", "deterministic", "calls", "columns", "layout"};
inline constexpr auto spmv_keys = std::span(spmm_keys).first<7>();
inline constexpr std::array<std::string_view, 9> derived_keys{
    "rows",     "cols",         "nnz",         "row_max",  "row_cv_pct",
    "near_pct", "repeated_pct", "shifted_pct", "structure"};

/// Everything but the matrix, whose values are complex or not. Throws InputError.
Problem parse_options(const FieldReader& reader, bool is_spmm, bool has_complex_values);

/// The problem with that matrix, and with X and Y packed.
Problem with_matrix(Problem options, const Matrix& matrix);

struct Parsed {
  Problem problem;
  std::string source;
  std::int64_t tile;
  ValueSums values;
};

/// Reads the matrix too. Throws InputError.
Parsed parse(const Fields& fields, bool is_spmm);

/// Names the matrix by its structure alone.
ProblemKey key_of(const Problem& problem);

/// The standard deviation of the rows' lengths.
double row_deviation(const Problem& problem);

/// How unlike the two are; nothing if the stored problem's winner says little about the other.
std::optional<double> distance(const Problem& wanted, const ProblemKey& stored);

}  // namespace kerf::sparse
