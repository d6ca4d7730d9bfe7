#pragma once

#include <vector>

#include "kernels/transpose/problem.hpp"

// Every step of a transpose, and every halo update, as boxes of cells that go from rank to rank.
namespace kerf::transpose {

/// Where a box lies in an array, in elements.
struct Region {
  std::int64_t offset = 0;
  Triple strides{};
};

struct BoxCopy {
  Triple size;
  Region from, to;
  int peer = 0;  ///< The other rank.

  [[nodiscard]] std::int64_t elements() const { return size[0] * size[1] * size[2]; }
};

/// Both ends list the boxes between two ranks alike, and in the same order. A peer's are together.
struct Exchange {
  std::vector<BoxCopy> sends, receives;
};

Exchange exchange_of(const Problem& problem, int process_rows, int rank, std::array<int, 2> step);

}  // namespace kerf::transpose
