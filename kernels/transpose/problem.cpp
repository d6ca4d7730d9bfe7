#include "kernels/transpose/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "tuner/error.hpp"

namespace kerf::transpose {

Pencil Problem::pencil(int process_rows, int rank, int along) const {
  Triple offsets{};
  Triple extents = grid;
  const auto share = [&](int cut, std::int64_t part, std::int64_t parts) {
    // The first parts take the remainder, one cell each.
    extents.at(cut) = grid.at(cut) / parts + (part < grid.at(cut) % parts ? 1 : 0);
    offsets.at(cut) = grid.at(cut) / parts * part + std::min(part, grid.at(cut) % parts);
  };
  share(along == 0 ? 1 : 0, rank % process_rows, process_rows);
  share(along == 2 ? 1 : 2, rank / process_rows, ranks / process_rows);
  return {offsets, extents, layouts.at(along)};
}

std::vector<std::array<int, 2>> Problem::steps() const {
  if (kind == Kind::permute) return {{0, 1}};
  if (kind == Kind::halo) return {{axis, axis}};
  if (is_flat) return {{0, 1}, {1, 0}};
  return {{0, 1}, {1, 2}, {2, 1}, {1, 0}};
}

std::int64_t Problem::largest_pencil(int process_rows, int rank) const {
  std::int64_t elements = 0;
  for (const auto& step : steps()) {
    for (const int along : step)
      elements = std::max(elements, pencil(process_rows, rank, along).elements);
  }
  return elements;
}

std::vector<std::int64_t> Problem::row_counts() const {
  if (rows != 0) return {rows};
  std::vector<std::int64_t> counts;
  for (int count = 1; count <= ranks; ++count) {
    if (ranks % count == 0) counts.push_back(count);
  }
  const auto badness = [&](std::int64_t count) {
    return std::tuple(largest_pencil(static_cast<int>(count), 0), count + ranks / count, count);
  };
  std::sort(counts.begin(), counts.end(),
            [&](auto left, auto right) { return badness(left) < badness(right); });
  return counts;
}

void validate(const Problem& problem) {
  if (size_of(problem.type) == 2) throw InputError("the type must be one of f64, f32, c64, c128");
  if (problem.rows < 0 || (problem.rows > 0 && problem.ranks % problem.rows != 0)) {
    throw InputError(fmt::format("{} ranks cannot stand in {} rows", problem.ranks, problem.rows));
  }
  if (problem.is_flat && problem.grid[2] != 1) throw InputError("a flat grid has one cell along z");
  if (problem.axis < 0 || problem.axis > 2) throw InputError("the pencil's axis must be 0, 1 or 2");
  for (const Layout& layout : problem.layouts) {
    if (!std::is_permutation(layout.order.begin(), layout.order.end(), Order{0, 1, 2}.begin())) {
      throw InputError("an order must name each axis once");
    }
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t size = problem.grid.at(axis);
      const std::int64_t halo = layout.halo.at(axis);
      if (std::min({size, halo, layout.padding.at(axis)}) < 0)
        throw InputError("a size is negative");
      if (problem.kind == Kind::halo && halo > size) {
        throw InputError(fmt::format("a halo of {} is wider than the grid's {} cells", halo, size));
      }
      cells *= static_cast<double>(size) + 2 * static_cast<double>(halo) +
               static_cast<double>(layout.padding.at(axis)) + 1;
    }
    if (cells > 0x1p54) throw InputError("the grid is too large for any memory");
  }
}

}  // namespace kerf::transpose
