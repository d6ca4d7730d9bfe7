#pragma once

#include <functional>

#include "kernels/gemm/problem.hpp"
#include "kernels/variant.hpp"

namespace kerf::gemm {

struct Operands {
  c128 alpha;
  const void* a;
  const void* b;
  c128 beta;
  void* c;
};

/// Queues the product and returns. It never allocates, and with beta = 0 never reads C.
using Plan = std::function<void(const Operands&)>;

/// It is never asked about an empty product, nor run with alpha = 0.
using Variant = BasicVariant<Problem, Plan>;
using ListedVariant = Listed<Variant>;

/// The first is the baseline: the vendor library's plain call, which takes any problem.
using Variants = std::vector<ListedVariant>;

/// For strided matrices that are all of that type.
const Variants& variants_for(Scalar type);
const Variants& variants_for(const Problem& problem);

}  // namespace kerf::gemm
