#pragma once

#include "kernels/sparse/portable/row_product.hpp"

namespace kerf::sparse {

/// For kernels whose teams take stretches of entries, and may cut a row. The stretch that such a
/// row ends in has written its own part. This adds the earlier ones'.
template <class T, class Stretch>
struct AddCarries {
  RowProduct<T, 1, 1> product;
  const Stretch* stretches;  ///< Each with the row that it starts in, and one after the last.
  const T* carries;          ///< Each stretch's part of the row that the next starts in, or zero.

  KERF_INLINE void operator()(std::int64_t stretch) const {
    const int row = stretches[stretch].row;
    if (stretch == 0 || stretches[stretch + 1].row == row) return;
    std::int64_t earlier = stretch - 1;
    if (stretches[earlier].row == row)
      earlier =
          count_while(earlier, [&](std::int64_t one) { return stretches[one + 1].row < row; });
    T sum{};
    for (; earlier < stretch; ++earlier) sum = sum + carries[earlier];
    if (is_nonzero(sum)) add_product(product.y[row], product.alpha, sum);
  }
};

}  // namespace kerf::sparse
