#pragma once

#include <functional>

#include "kernels/transpose/problem.hpp"
#include "kernels/variant.hpp"

namespace kerf::transpose {

/// Does one of the problem's steps. Its last kernel may still be queued when it returns.
using Plan = std::function<void(int step, const void* from, void* to)>;

/// Among several ranks `prepare` is collective, and throws on all of them or on none.
using Variant = BasicVariant<Problem, Plan>;

/// The first is the baseline.
using Variants = std::vector<Listed<Variant>>;

const Variants& variants_for(Kind kind);

inline int process_rows(const Config& config) {
  return config.contains("rows") ? static_cast<int>(config.at("rows")) : 1;
}

}  // namespace kerf::transpose
