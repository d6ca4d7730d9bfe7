#pragma once

#include "kerf/gemm.hpp"
#include "kernels/gemm/key.hpp"
#include "kernels/gemm/listing.hpp"

namespace kerf {

using GemmSizes = gemm::Sizes;

/// C[i] = alpha op(A[i]) op(B[i]) + beta C[i], for column-major matrices that lie anywhere, and
/// whose sizes may differ. The matrices of a 16-bit type, or with Accuracy::tf32, must start on
/// 16-byte boundaries. Destroy the plan before Kokkos is finalized.
template <class T>
class GemmBatchPlan {
 public:
  /// One entry for each product. A leading dimension of 0 is a packed matrix's.
  GemmBatchPlan(const ExecutionSpace& space, std::vector<GemmSizes> sizes,
                const Table& table = standard_table(), const GemmOptions& options = {})
      : problem_(gemm::listed_problem({.type = scalar_of<T>(),
                                       .trans_a = options.op_a,
                                       .trans_b = options.op_b,
                                       .beta_is_zero = options.beta_is_zero,
                                       .deterministic = options.deterministic,
                                       .accuracy = options.accuracy},
                                      std::move(sizes))),
        plan_(problem_, table, Queue({space}), options.tuning) {}

  /// The arrays of pointers are in device memory, like the matrices.
  void run(Factor alpha, const T* const* a, const T* const* b, Factor beta, T* const* c) const {
    require_factors_for(problem_.type, alpha.value, beta.value);
    plan_.run({alpha.value, a, b, beta.value, const_cast<T**>(c)});
  }

  [[nodiscard]] Match match() const { return plan_.choice().match; }
  [[nodiscard]] const Candidate& candidate() const { return plan_.choice().candidate; }

  /// The problem as `kerf tune` takes it.
  [[nodiscard]] std::string workload() const { return gemm::to_text(problem_); }

 private:
  gemm::Problem problem_;
  gemm::PointerPlan plan_;
};

}  // namespace kerf
