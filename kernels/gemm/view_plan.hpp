#pragma once

#include "kernels/array.hpp"
#include "kernels/gemm/pointer_plan.hpp"

// What GemmPlan does once the types of its Views are out of the way.
namespace kerf::gemm {

/// Which index of a rank-3 View counts the matrices. It is never guessed from the layout, which
/// Kokkos chooses differently for each back end.
enum class BatchIndex { first, last };

struct Options {
  Op op_a = Op::none;
  Op op_b = Op::none;
  /// Selects the table's entry. Whatever it says, `run` computes with the beta that it is given.
  bool beta_is_zero = true;
  /// Allows only variants that give the same bits on every run.
  bool deterministic = false;
  BatchIndex batch_index = BatchIndex::first;
  /// For a problem that the table has no exact entry for.
  SelfTuning tuning;
  /// For f32.
  Accuracy accuracy = Accuracy::strict;
};

struct Arrays {
  Scalar type;
  Array a, b, c;
  bool has_f8_inputs = false;
};

class ViewPlan {
 public:
  ViewPlan(const Queue& queue, const Arrays& arrays, const Table& table, const Options& options);

  void run(c128 alpha, const Arrays& arrays, c128 beta) const;

  [[nodiscard]] const Choice& choice() const { return plan_.choice(); }
  [[nodiscard]] std::string workload() const;

 private:
  Arrays planned_;
  Problem problem_;
  /// A row-major C is computed as its column-major transpose: op(B)' op(A)'.
  bool swaps_inputs_ = false;
  PointerPlan plan_;
};

}  // namespace kerf::gemm
