#pragma once

#include <memory>
#include <vector>

#include "kernels/scalar.hpp"
#include "kernels/transpose/pencil.hpp"

namespace kerf::transpose {

class Ranks;

enum class Kind { permute, transpose, halo };

/// A grid on `rows` x `ranks / rows` ranks, numbered down the rows first. The pencil along an axis
/// holds that axis whole; of the other two, the rows share the earlier and the columns the later.
struct Problem {
  Kind kind = Kind::transpose;
  Scalar type = Scalar::f64;
  Triple grid{};
  bool is_flat = false;  ///< A matrix: z has one cell, and there is no pencil along it.
  int ranks = 1, ranks_per_node = 1;
  int rows = 0;  ///< 0 lets the tuner choose.
  /// Of each pencil. A permutation goes from the first to the second, and a halo has `axis`'s.
  std::array<Layout, 3> layouts{{{{0, 1, 2}}, {{1, 2, 0}}, {{2, 0, 1}}}};
  bool in_place = false;
  int axis = 0;
  std::array<bool, 3> periodic{true, true, true};
  static constexpr bool deterministic = true;  ///< Copying has no rounding.

  std::shared_ptr<Ranks> team;  ///< Set only when a plan is prepared.

  [[nodiscard]] Pencil pencil(int process_rows, int rank, int along) const;

  /// The pencils that each step goes from and to. A transpose's steps are a cycle.
  [[nodiscard]] std::vector<std::array<int, 2>> steps() const;

  /// The process grids to try: the one with the best balance first, then the squarest.
  [[nodiscard]] std::vector<std::int64_t> row_counts() const;

  /// What an array needs to hold any of the rank's pencils.
  [[nodiscard]] std::int64_t largest_pencil(int process_rows, int rank) const;
};

/// Throws InputError for an impossible problem.
void validate(const Problem& problem);

}  // namespace kerf::transpose
