#include "kernels/sparse/view_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/sparse/host_copy.hpp"
#include "kernels/sparse/key.hpp"
#include "kernels/sparse/portable/structure.hpp"
#include "kernels/sparse/task.hpp"
#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

std::int64_t length_of(const Array& array, const char* name) {
  const std::int64_t length = array.shape.extents[0];
  if (length > 1 && array.shape.strides[0] != 1)
    throw InputError(fmt::format("the {} are not contiguous", name));
  return length;
}

void require_aligned(Scalar type, const Array& array) {
  if (reinterpret_cast<std::uintptr_t>(array.data) % size_of(type) != 0) {
    throw InputError(
        fmt::format("{} data must be aligned to {} bytes", to_text(type), size_of(type)));
  }
}

/// The leading dimension, if that index of the array is contiguous.
std::optional<std::int64_t> ld_along(int inner, ArrayShape shape) {
  if (shape.rank == 1) shape.extents[1] = 1;
  const std::int64_t run = shape.extents.at(inner);
  const std::int64_t lines = shape.extents.at(1 - inner);
  if (run == 0 || lines == 0) return std::max<std::int64_t>(run, 1);
  if (run > 1 && shape.strides.at(inner) != 1) return std::nullopt;
  const std::int64_t ld = lines > 1 ? shape.strides.at(1 - inner) : run;
  return ld >= run ? std::optional(ld) : std::nullopt;
}

void set_dense(Problem& problem, const ArrayShape& x, const ArrayShape& y) {
  problem.is_spmm = x.rank == 2;
  problem.columns = problem.is_spmm ? x.extents[1] : 1;
  if (x.rank != y.rank || (problem.is_spmm && y.extents[1] != problem.columns)) {
    throw InputError("X and Y differ in their number of columns");
  }
  problem.is_row_major = !ld_along(0, x) || !ld_along(0, y);
  const auto ldx = ld_along(problem.is_row_major ? 1 : 0, x);
  const auto ldy = ld_along(problem.is_row_major ? 1 : 0, y);
  if (!ldx || !ldy)
    throw InputError("X and Y must both have contiguous rows, or both contiguous columns");
  problem.ldx = *ldx;
  problem.ldy = *ldy;
}

}  // namespace

ViewPlan::ViewPlan(const Queue& queue, const CsrArrays& a, const Array& x, const Array& y,
                   const Table& table, const Options& options)
    : x_(x.shape), y_(y.shape) {
  Csr& csr = problem_.a;
  csr = {y.shape.extents[0],
         x.shape.extents[0],
         length_of(a.columns, "columns"),
         {a.offsets.data, a.has_wide_offsets},
         static_cast<const std::int32_t*>(a.columns.data)};
  // Kokkos Kernels gives a matrix with no rows no offsets.
  if (std::max<std::int64_t>(length_of(a.offsets, "offsets"), 1) != csr.rows + 1) {
    throw InputError(fmt::format("there are {} offsets for the {} rows of Y",
                                 a.offsets.shape.extents[0], csr.rows));
  }
  if (std::max(csr.rows, csr.cols) > most_rows)
    throw InputError("more than 2^31 - 1 rows or columns");
  problem_.type = a.type;
  problem_.beta_is_zero = options.beta_is_zero;
  problem_.deterministic = options.deterministic;
  problem_.calls = std::max<std::int64_t>(options.calls, 0);
  set_dense(problem_, x.shape, y.shape);
  set_values(a.type, a.values);

  problem_.survey = survey_on_device(csr, queue);
  if (problem_.survey.broken_rows > 0 || (csr.rows == 0 && csr.nnz > 0)) {
    throw InputError(
        fmt::format("not a CSR matrix: offsets must rise from 0 to {}, and columns be below {}",
                    csr.nnz, csr.cols));
  }
  choice_ = choose(variants_for(a.type), problem_, table, queue, &plan_);
  if (choice_.match != Match::exact && problem_.has_products())
    make_up_for_miss(queue, table, options.tuning);
}

void ViewPlan::make_up_for_miss(const Queue& queue, const Table& table, const SelfTuning& tuning) {
  const auto misses = misses_file();
  if (!misses && tuning.seconds <= 0) return;
  const auto matrix = structure_on_host(problem_, queue);
  const std::string file =
      misses ? fmt::format("{}.{:016x}.mtx", misses->string(), problem_.survey.hash) : "";
  const auto task = make_task(problem_, matrix, file);
  if (misses && !std::filesystem::exists(file)) write_structure(*matrix, file);
  record_miss(task->text());
  if (const auto tuned = tune_now(*task, table, queue, tuning))
    choice_ = choose(variants_for(problem_.type), problem_, *tuned, queue, &plan_);
}

void ViewPlan::set_values(Scalar type, const Array& values) {
  if (type != problem_.type || length_of(values, "values") != problem_.a.nnz) {
    throw InputError(fmt::format("the matrix needs {} values of type {}", problem_.a.nnz,
                                 to_text(problem_.type)));
  }
  require_aligned(type, values);
  problem_.a.values = values.data;
  if (plan_.take_values) plan_.take_values(values.data);
}

void ViewPlan::run(Scalar type, c128 alpha, const Array& x, c128 beta, const Array& y) const {
  if (type != problem_.type || x.shape != x_ || y.shape != y_) {
    throw InputError("these Views differ in type, extents or strides from the plan's");
  }
  require_factors_for(type, alpha, beta);
  require_aligned(type, x);
  require_aligned(type, y);
  if (x.data == y.data && problem_.has_products()) throw InputError("X and Y are the same View");
  plan_.run({alpha, problem_.a.values, x.data, beta, y.data});
}

ProblemKey ViewPlan::key() const { return key_of(problem_); }

}  // namespace kerf::sparse
