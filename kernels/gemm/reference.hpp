#pragma once

#include <optional>

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// Fills the matrices, and not the gaps between their columns.
void fill_random(const Problem& problem, const Storage& storage, void* data, int seed,
                 const Queue& queue);

/// Every element of the product, computed plainly in double precision, with its error bound.
class Reference {
 public:
  Reference(const Problem& problem, const Operands& operands, const Queue& queue);

  static std::int64_t bytes(const Problem& problem);

  /// The first element outside its bound, counting down columns and then through the batch.
  /// Every element is then poisoned, so that only stray writes are left in C's buffer.
  std::optional<std::int64_t> first_mismatch_then_poison(void* c) const;

 private:
  Problem problem_;
  Queue queue_;
  Buffer values_;
  Buffer magnitudes_;
};

}  // namespace kerf::gemm
