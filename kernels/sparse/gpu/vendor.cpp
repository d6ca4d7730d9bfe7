// The vendor's algorithms for CSR, which are a GPU's baseline, and for COO.

#include <array>
#include <climits>

#include "kernels/sparse/gpu/library.hpp"
#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {
namespace {

constexpr auto from_zero = KERF_SPARSE_CONSTANT(INDEX_BASE_ZERO);

/// The algorithm that the library's documents say gives the same bits on every run.
std::int64_t repeatable_algorithm([[maybe_unused]] const Problem& problem) {
#if defined(KERF_CUDA)
  return problem.is_vector() ? 2 : 3;
#else
  return 1;
#endif
}

Space csr_space(const Problem& problem, const Queue& /*queue*/) {
  Space space;
  if (problem.is_vector()) {
    space.axis("algorithm", {1, 2});
  } else {
    // The first is the library's own advice for the layout.
    space.axis("algorithm", {problem.is_row_major ? 2 : 1, problem.is_row_major ? 1 : 2, 3});
  }
  return space.require("an algorithm that repeats its bits", [=](const Config& config) {
    return !problem.deterministic || config.at("algorithm") == repeatable_algorithm(problem);
  });
}

Plan prepare_csr(const Problem& p, const Config& config, const Queue& queue) {
  const auto describe = [p, indices = UniformIndices(p.a, queue)](library::Matrix* made) {
    const auto width =
        indices.is_wide ? KERF_SPARSE_CONSTANT(INDEX_64I) : KERF_SPARSE_CONSTANT(INDEX_32I);
    return KERF_SPARSE_CALL(CreateCsr)(
        made, p.a.rows, p.a.cols, p.a.nnz, const_cast<void*>(indices.offsets),
        const_cast<void*>(indices.columns), const_cast<void*>(p.a.values), width, width, from_zero,
        gpu::data_type(p.type));
  };
  const std::int64_t number = config.at("algorithm");
  constexpr std::array for_matrices{KERF_SPARSE_CONSTANT(SPMM_CSR_ALG1),
                                    KERF_SPARSE_CONSTANT(SPMM_CSR_ALG2),
                                    KERF_SPARSE_CONSTANT(SPMM_CSR_ALG3)};
  const auto for_vectors =
      number == 1 ? KERF_SPARSE_CONSTANT(SPMV_CSR_ALG1) : KERF_SPARSE_CONSTANT(SPMV_CSR_ALG2);
  return {library::prepare(
      p, {describe, for_vectors, for_matrices.at(number - 1), false, number == 3}, queue)};
}

Space coo_space(const Problem& problem, const Queue& /*queue*/) {
  return Space().require("fewer than 2^31 entries", problem.a.nnz <= INT_MAX);
}

Plan prepare_coo(const Problem& p, const Config& /*config*/, const Queue& queue) {
  const auto describe = [p, rows = rows_of_entries(p.a, queue)](library::Matrix* made) {
    return KERF_SPARSE_CALL(CreateCoo)(
        made, p.a.rows, p.a.cols, p.a.nnz, rows.data(), const_cast<std::int32_t*>(p.a.columns),
        const_cast<void*>(p.a.values), KERF_SPARSE_CONSTANT(INDEX_32I), from_zero,
        gpu::data_type(p.type));
  };
  return {library::prepare(
      p, {describe, KERF_SPARSE_CONSTANT(SPMV_ALG_DEFAULT), KERF_SPARSE_CONSTANT(SPMM_ALG_DEFAULT)},
      queue)};
}

}  // namespace

Variant vendor_variant(Scalar /*type*/) { return {csr_space, prepare_csr, library::version}; }

Variant vendor_coo_variant(Scalar /*type*/) {
  return {.space = coo_space,
          .prepare = prepare_coo,
          .library_version = library::version,
          .is_repeatable = false};
}

}  // namespace kerf::sparse
