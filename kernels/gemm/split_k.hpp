#pragma once

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// Lets several teams share one sum over k. Each writes a slice: a packed m x n x batch array
/// of unscaled sums. A second kernel adds the slices in a fixed order, so the result has the
/// same bits on every run. With one slice there is no workspace, and teams write C themselves.
class SplitK {
 public:
  SplitK(const Problem& problem, int slices, const Queue& queue);

  /// Whether the workspace stays within what a plan may hold.
  static bool fits(const Problem& problem, std::int64_t slices);

  [[nodiscard]] void* workspace() const { return workspace_.data(); }

  /// C = alpha (sum of the slices) + beta C, if there are slices.
  void finish(const Operands& operands) const;

 private:
  Problem problem_;
  int slices_;
  Queue queue_;
  Buffer workspace_;
};

/// C = beta C.
void scale_c(const Problem& problem, const Operands& operands, const Queue& queue);

}  // namespace kerf::gemm
