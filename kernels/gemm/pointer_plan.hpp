#pragma once

#include "kernels/gemm/dispatch.hpp"
#include "kernels/self_tuning.hpp"

// What the C++ and the C plans share.
namespace kerf::gemm {

/// As `choose`, but a problem that the table lacks is recorded or tuned, if that was asked for.
ChosenPlan plan_for(const Problem& problem, const Table& table, const Queue& queue,
                    const SelfTuning& tuning);

/// At most 16 bytes. Throws InputError if it is less than the type needs.
int alignment_of(Scalar type, const Operands& operands);

/// Runs the winner, or the vendor's call for pointers that are less aligned than the problem's.
class PointerPlan {
 public:
  PointerPlan() = default;
  PointerPlan(const Problem& problem, const Table& table, const Queue& queue,
              const SelfTuning& tuning);

  void run(const Operands& operands) const {
    (align_ == 0 || alignment_of(type_, operands) >= align_ ? chosen_.plan
                                                            : for_any_alignment_)(operands);
  }

  [[nodiscard]] const Choice& choice() const { return chosen_.choice; }

 private:
  Scalar type_ = Scalar::f64;
  int align_ = 0;  ///< 0 for arrays of pointers, which the host cannot read.
  ChosenPlan chosen_;
  Plan for_any_alignment_;
};

}  // namespace kerf::gemm
