#pragma once

#include <functional>

#include "kernels/sparse/problem.hpp"
#include "kernels/variant.hpp"

namespace kerf::sparse {

struct Operands {
  c128 alpha;
  const void* values;  ///< Those that the plan was last given.
  const void* x;
  c128 beta;
  void* y;
};

struct Plan {
  /// Queues the product and returns. It never allocates, and with beta = 0 never reads Y.
  std::function<void(const Operands&)> run;
  /// Queues copying new values into the plan's own format. Empty if it has none.
  std::function<void(const void* values)> take_values = {};
};

/// It is never asked about an empty product, nor run with alpha = 0.
using Variant = BasicVariant<Problem, Plan>;

/// The first is the baseline: the vendor library's CSR algorithms.
using Variants = std::vector<Listed<Variant>>;

const Variants& variants_for(Scalar type);

}  // namespace kerf::sparse
