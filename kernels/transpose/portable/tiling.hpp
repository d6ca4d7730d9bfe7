#pragma once

#include "kernels/transpose/exchange.hpp"

namespace kerf::transpose {

inline constexpr int widest_tile = 256;  ///< Unless it is a single row.

/// A box cut into tiles of 2^`shift_a` x 2^`shift_b` cells. Axis a is the source's fastest; b is
/// the target's if that is another, and the tile then turns in scratch.
struct alignas(16) Tiling {
  /// From one tile to the next, in one of the three directions that teams walk.
  struct Walk {
    std::int64_t from, to;
    unsigned tiles;
    short a, b;  ///< The cells that this passes along each axis.
  };

  std::int64_t from, to, size_a, size_b;
  std::int64_t from_a, from_b, to_a, to_b;  ///< Strides.
  Walk walks[3];
  int first_team, peer;
  short shift_a, shift_b;
  bool turns;

  [[nodiscard]] std::int64_t teams() const {
    return std::int64_t{walks[0].tiles} * walks[1].tiles * walks[2].tiles;
  }
};

/// The order in which teams take the tiles. Unaligned tiles share cache lines with their
/// neighbours along both a and b, which only the last two always take soon after.
enum class Route { by_source, by_target, a_then_b, b_then_a };

/// Tiles of `cells`, `width` of them along a if the box allows.
Tiling tiling_of(const BoxCopy& box, int cells, int width, Route route);

}  // namespace kerf::transpose
