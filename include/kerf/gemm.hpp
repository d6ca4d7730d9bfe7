#pragma once

#include "kerf/element.hpp"
#include "kernels/gemm/view_plan.hpp"

namespace kerf {

using gemm::Accuracy;
using gemm::BatchIndex;
using gemm::Op;
using GemmOptions = gemm::Options;

/// C = alpha op(A) op(B) + beta C on Kokkos Views, by the table's winner for this device.
///
/// The Views have rank 2, or rank 3 for a batch, and one element type; a rank-2 input beside a
/// rank-3 C is shared by the whole batch. Each matrix has contiguous rows or contiguous columns.
/// A and B may also hold `f8`, with a C of bf16.
/// A plan owns its workspace, so its runs must not overlap; on its one execution space instance
/// they do not. Destroy it before Kokkos is finalized.
class GemmPlan {
 public:
  /// Reads the Views' shapes and addresses, not their elements. If the table has no entry that
  /// applies, the plan runs the vendor library's plain call. Throws InputError if the Views do
  /// not form a product.
  template <class A, class B, class C>
  GemmPlan(const ExecutionSpace& space, const A& a, const B& b, const C& c,
           const Table& table = standard_table(), const GemmOptions& options = {})
      : plan_(Queue({space}), describe(a, b, c), table, options) {}

  /// Queues the product on the plan's execution space and returns, without allocating. The Views
  /// may be others of the same shapes and strides. With beta = 0, C is not read.
  template <class A, class B, class C>
  void run(Factor alpha, const A& a, const B& b, Factor beta, const C& c) const {
    plan_.run(alpha.value, describe(a, b, c), beta.value);
  }

  [[nodiscard]] Match match() const { return plan_.choice().match; }
  [[nodiscard]] const Candidate& candidate() const { return plan_.choice().candidate; }

  /// The problem as `kerf tune` takes it.
  [[nodiscard]] std::string workload() const { return plan_.workload(); }

 private:
  template <class A, class B, class C>
  static gemm::Arrays describe(const A& a, const B& b, const C& c) {
    static_assert(A::traits::rank >= 2 && B::traits::rank >= 2 && C::traits::rank >= 2,
                  "a matrix has rank 2, and a batch rank 3");
    if constexpr (std::is_same_v<typename A::non_const_value_type, f8>) {
      static_assert(std::is_same_v<typename B::non_const_value_type, f8> &&
                        scalar_of_views<C>() == Scalar::bf16,
                    "an f8 A goes with an f8 B and a bf16 C");
      return {Scalar::bf16, array_of(a), array_of(b), array_of(c), true};
    } else {
      return {scalar_of_views<C, A, B>(), array_of(a), array_of(b), array_of(c)};
    }
  }

  gemm::ViewPlan plan_;
};

}  // namespace kerf
