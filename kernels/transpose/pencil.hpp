#pragma once

#include <array>
#include <cstdint>

namespace kerf::transpose {

/// One number for each of x, y and z, in that order whatever the order in memory.
using Triple = std::array<std::int64_t, 3>;

/// The axes as they lie in memory, fastest first: {1, 2, 0} is "yzx".
using Order = std::array<int, 3>;

struct Layout {
  Order order{0, 1, 2};
  Triple halo{};     ///< Cells on both sides of each axis.
  Triple padding{};  ///< Unused cells after the upper halo.
};

/// A rank's part of a grid, and the array that holds it.
struct Pencil {
  Triple offsets{};  ///< The global index of its first cell.
  Triple extents{};  ///< Without halos. A rank may hold nothing, and then has no halos either.
  Layout layout;
  Triple strides{};
  std::int64_t elements = 0;  ///< Of the array: halos and padding included.

  Pencil() = default;
  Pencil(const Triple& offsets, const Triple& extents, const Layout& layout)
      : offsets(offsets), extents(extents), layout(layout), elements(1) {
    for (const int axis : layout.order) {
      strides[axis] = elements;
      elements *= extents[axis] + 2 * layout.halo[axis] + layout.padding[axis];
    }
    if (extents[0] * extents[1] * extents[2] == 0) elements = 0;
  }

  /// Where in the array the cell with that global index is. It may be a halo cell.
  [[nodiscard]] std::int64_t index_of(const Triple& cell) const {
    std::int64_t index = 0;
    for (int axis = 0; axis < 3; ++axis) {
      index += (cell[axis] - offsets[axis] + layout.halo[axis]) * strides[axis];
    }
    return index;
  }
};

}  // namespace kerf::transpose
