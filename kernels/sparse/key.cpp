#include "kernels/sparse/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

std::int64_t percent(double part, double whole) {
  return whole > 0 ? std::lround(100 * part / whole) : 0;
}

bool must_match(const ProblemKey& left, const ProblemKey& right, const std::string& name) {
  return left.contains(name) ? right.contains(name) && left.at(name) == right.at(name)
                             : !right.contains(name);
}

/// One unit of each is about as large a change as leaves the winner the same.
std::array<double, 9> features_of(const ProblemKey& key) {
  const auto number = [&](const char* name) {
    return static_cast<double>(integer_in(key, name).value_or(0));
  };
  // This many entries fill any device, and more change little but the time.
  constexpr double plenty = 1 << 23;
  return {std::log2(std::min(number("nnz"), plenty) + 1) / 2,
          std::log2(number("nnz") / std::max(number("rows"), 1.0) + 1),
          std::log2(number("row_max") + 32) / 2,
          std::log2(number("row_cv_pct") + 30),
          number("near_pct") / 30,
          number("repeated_pct") / 50,
          number("shifted_pct") / 50,
          std::log2(std::min(number("columns"), 64.0) + 1),
          std::log2(std::min(calls_of(key), 1e4)) / 16};
}

}  // namespace

Problem parse_options(const FieldReader& reader, bool is_spmm, bool has_complex_values) {
  Problem problem;
  problem.type = reader.scalar("type", has_complex_values ? Scalar::c128 : Scalar::f64);
  if (size_of(problem.type) == 2) reader.refuse("type", "is not one of f64, f32, c64, c128");
  if (has_complex_values && !is_complex_type(problem.type)) {
    reader.refuse("type", "cannot hold the matrix's complex values; use c64 or c128");
  }
  const std::int64_t bits = reader.size("offsets", 32);
  if (bits != 32 && bits != 64) reader.refuse("offsets", "is neither 32 nor 64");
  problem.a.offsets.is_wide = bits == 64;
  problem.is_spmm = is_spmm;
  if (is_spmm) problem.columns = reader.size("columns");
  if (problem.columns > 0x7FFFFFFF) reader.refuse("columns", "is above the limit of 2^31 - 1");
  const std::string layout = reader.word("layout").value_or("column");
  if (layout != "row" && layout != "column") reader.refuse("layout", "is neither row nor column");
  problem.is_row_major = layout == "row";
  problem.beta_is_zero = reader.number("beta", 0) == 0;
  problem.deterministic = reader.flag("deterministic");
  problem.calls = reader.size("calls", 0);
  if (problem.calls == 0 && reader.word("calls")) reader.refuse("calls", "leaves nothing to tune");
  return problem;
}

Problem with_matrix(Problem options, const Matrix& matrix) {
  options.a = {matrix.rows(), matrix.cols, matrix.nnz(), {nullptr, options.a.offsets.is_wide}};
  options.survey = matrix.survey;
  options.pack_dense();
  return options;
}

Parsed parse(const Fields& fields, bool is_spmm) {
  const FieldReader reader(fields,
                           is_spmm ? std::span<const std::string_view>(spmm_keys) : spmv_keys);
  if (!fields.contains("matrix")) throw InputError("'matrix' is missing");
  const std::int64_t tile = reader.size("tile", 1);
  if (tile == 0) reader.refuse("tile", "leaves no matrix");
  parse_options(reader, is_spmm, false);  // A mistake should not wait for a large file.
  const auto matrix = load_matrix(fields.at("matrix"), tile);
  Problem problem =
      with_matrix(parse_options(reader, is_spmm, matrix->values.are_complex), *matrix);
  if (problem.a.nnz > INT32_MAX) problem.a.offsets.is_wide = true;
  return {problem, fields.at("matrix"), tile, matrix->values};
}

double row_deviation(const Problem& problem) {
  const auto rows = static_cast<double>(std::max<std::int64_t>(problem.a.rows, 1));
  const double mean = static_cast<double>(problem.a.nnz) / rows;
  return std::sqrt(
      std::max(0.0, static_cast<double>(problem.survey.squared_lengths) / rows - mean * mean));
}

ProblemKey key_of(const Problem& problem) {
  const Survey& survey = problem.survey;
  const auto nnz = static_cast<double>(problem.a.nnz);
  const auto share = [&](std::int64_t entries) {
    return percent(static_cast<double>(entries), nnz);
  };
  ProblemKey key{
      {"family", std::string(problem.is_spmm ? "spmm" : "spmv")},
      {"type", std::string(to_text(problem.type))},
      {"structure", fmt::format("{:016x}", survey.hash)},
      {"rows", problem.a.rows},
      {"cols", problem.a.cols},
      {"nnz", problem.a.nnz},
      {"row_max", survey.longest_row},
      {"row_cv_pct", percent(row_deviation(problem) * static_cast<double>(problem.a.rows), nnz)},
      {"near_pct", share(survey.near)},
      {"repeated_pct", share(survey.repeated)},
      {"shifted_pct", share(survey.shifted)}};
  if (problem.is_spmm) {
    key["columns"] = problem.columns;
    key["layout"] = std::string(problem.is_row_major ? "row" : "column");
  }
  if (problem.a.offsets.is_wide) key["offsets"] = std::int64_t{64};
  if (!problem.beta_is_zero) key["beta"] = std::int64_t{1};
  if (problem.deterministic) key["deterministic"] = true;
  if (problem.calls != 0) key["calls"] = problem.calls;
  return key;
}

std::optional<double> distance(const Problem& wanted, const ProblemKey& stored) {
  const ProblemKey key = key_of(wanted);
  for (const char* name : {"family", "type", "layout", "beta", "deterministic"}) {
    if (!must_match(key, stored, name)) return std::nullopt;
  }
  const auto own = features_of(key);
  const auto other = features_of(stored);
  double total = must_match(key, stored, "structure") ? 0 : 0.1;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const double apart = std::abs(own.at(i) - other.at(i));
    if (!(apart <= 1.5)) return std::nullopt;
    total += apart;
  }
  return total;
}

}  // namespace kerf::sparse
