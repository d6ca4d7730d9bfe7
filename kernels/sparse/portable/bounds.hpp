#pragma once

#include <climits>

#include "kernels/portable/arithmetic.hpp"

namespace kerf::sparse {

/// The least and the greatest of some indices.
struct Bounds {
  int least = INT_MAX;
  int greatest = INT_MIN;

  KERF_INLINE void add(int index) { *this = Join{}(*this, {index, index}); }

  [[nodiscard]] KERF_INLINE bool fits_16_bits() const {
    return least <= greatest && std::int64_t{greatest} - least <= 0xFFFF;
  }

  struct Join {
    KERF_INLINE Bounds operator()(const Bounds& left, const Bounds& right) const {
      return {at_most(left.least, right.least),
              left.greatest < right.greatest ? right.greatest : left.greatest};
    }
  };
};

}  // namespace kerf::sparse
