#include "kernels/transpose/exchange.hpp"

#include <algorithm>

namespace kerf::transpose {
namespace {

/// Adds the cells of `from`, moved by `shift`, that `to` holds or has within `reach` of its own.
void add_overlap(const Pencil& from, const Triple& shift, const Pencil& to, const Triple& reach,
                 int peer, std::vector<BoxCopy>& boxes) {
  Triple source{};
  Triple target{};
  Triple size{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t first = from.offsets[axis] + shift[axis];
    target[axis] = std::max(first, to.offsets[axis] - reach[axis]);
    source[axis] = target[axis] - shift[axis];
    size[axis] =
        std::min(first + from.extents[axis], to.offsets[axis] + to.extents[axis] + reach[axis]) -
        target[axis];
    if (size[axis] <= 0) return;
  }
  boxes.push_back(
      {size, {from.index_of(source), from.strides}, {to.index_of(target), to.strides}, peer});
}

/// A halo takes from the grid and from its periodic images, so one step fills edges and corners
/// too, and reaches past neighbours that are thinner than the halo.
void add_boxes(const Problem& problem, const Pencil& from, const Pencil& to, bool is_own, int peer,
               std::vector<BoxCopy>& boxes) {
  if (to.elements == 0) return;
  if (problem.kind != Kind::halo) return add_overlap(from, {}, to, {}, peer, boxes);
  for (int image = 0; image < 27; ++image) {
    Triple shift{image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
    bool exists = !is_own || shift != Triple{};
    for (int axis = 0; axis < 3; ++axis) {
      exists = exists && (shift[axis] == 0 || problem.periodic.at(axis));
      shift[axis] *= problem.grid[axis];
    }
    if (exists) add_overlap(from, shift, to, to.layout.halo, peer, boxes);
  }
}

}  // namespace

Exchange exchange_of(const Problem& problem, int process_rows, int rank, std::array<int, 2> step) {
  const auto pencil = [&](int owner, int end) {
    return problem.pencil(process_rows, owner, step.at(end));
  };
  Exchange exchange;
  // Each rank starts with its successor, so that they do not all send to the same one at once.
  for (int turn = 1; turn <= problem.ranks; ++turn) {
    const int peer = (rank + turn) % problem.ranks;
    add_boxes(problem, pencil(rank, 0), pencil(peer, 1), peer == rank, peer, exchange.sends);
    add_boxes(problem, pencil(peer, 0), pencil(rank, 1), peer == rank, peer, exchange.receives);
  }
  return exchange;
}

}  // namespace kerf::transpose
