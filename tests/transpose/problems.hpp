#pragma once

#include <algorithm>
#include <random>

#include "kernels/transpose/problem.hpp"

namespace kerf::transpose {

/// Any sizes up to `largest`, orders, halos and padding.
inline Problem random_problem(Kind kind, int largest, std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Problem problem{kind,
                  std::array{Scalar::f32, Scalar::f64, Scalar::c64, Scalar::c128}.at(below(4))};
  for (std::int64_t& size : problem.grid) size = 1 + below(below(3) == 0 ? 4 : largest);
  for (Layout& layout : problem.layouts) {
    std::shuffle(layout.order.begin(), layout.order.end(), random);
    for (int axis = 0; axis < 3 && kind != Kind::permute; ++axis) {
      layout.halo.at(axis) = std::min<std::int64_t>(below(4), problem.grid.at(axis));
      layout.padding.at(axis) = below(2) * below(3);
    }
  }
  problem.in_place = kind == Kind::transpose && below(3) == 0;
  problem.axis = below(3);
  for (bool& is_periodic : problem.periodic) is_periodic = below(3) != 0;
  return problem;
}

}  // namespace kerf::transpose
