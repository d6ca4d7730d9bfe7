#include "kernels/transpose/stamps.hpp"

#include "kernels/portable/launch.hpp"
#include "kernels/portable/random.hpp"

namespace kerf::transpose {
namespace {

using Index = std::int64_t;

/// Goes from a place in the array to a cell, the other way than any variant does.
struct Stamps {
  struct Axis {
    Index length, first, extent, halo, grid, grid_stride;
    bool is_periodic;
  };

  Axis axes[3];  ///< In memory's order.
  Index elements;
  int words;
  bool has_halos;

  Stamps(const Problem& problem, const Pencil& pencil, bool with_halos)
      : elements(pencil.elements), words(size_of(problem.type) / 4), has_halos(with_halos) {
    const Triple grid_strides{1, problem.grid[0], problem.grid[0] * problem.grid[1]};
    for (int place = 0; place < 3; ++place) {
      const int axis = pencil.layout.order.at(place);
      const Index halo = pencil.layout.halo[axis];
      axes[place] = {pencil.extents[axis] + 2 * halo + pencil.layout.padding[axis],
                     pencil.offsets[axis],
                     pencil.extents[axis],
                     halo,
                     problem.grid[axis],
                     grid_strides[axis],
                     problem.periodic.at(axis)};
    }
  }

  /// Negative where the array should hold poison.
  [[nodiscard]] KERF_INLINE Index cell_at(Index element) const {
    if (element >= elements) return -1;
    Index cell = 0;
    KERF_UNROLL
    for (const Axis& axis : axes) {
      const Index local = peel(element, axis.length) - axis.halo;
      const Index reach = has_halos ? axis.halo : 0;
      Index global = axis.first + local;
      if (axis.is_periodic) global += global < 0 ? axis.grid : global >= axis.grid ? -axis.grid : 0;
      if (local < -reach || local >= axis.extent + reach || global < 0 || global >= axis.grid)
        return -1;
      cell += global * axis.grid_stride;
    }
    return cell;
  }

  [[nodiscard]] KERF_INLINE std::uint32_t word_of(Index cell, int word) const {
    // Finite as a number of any type, so that a copy through floating point keeps its bits.
    return cell < 0 ? ~0U
                    : static_cast<std::uint32_t>(scramble(cell * words + word + 1)) & 0xBFFFFFFFU;
  }
};

}  // namespace

void stamp(const Problem& problem, const StampedArray& array, const Queue& queue) {
  const Stamps stamps(problem, array.pencil, false);
  auto* data = static_cast<std::uint32_t*>(array.data);
  Kokkos::parallel_for(
      "kerf::stamp", range(queue, array.capacity), KOKKOS_LAMBDA(Index element) {
        const Index cell = stamps.cell_at(element);
        for (int word = 0; word < stamps.words; ++word)
          data[element * stamps.words + word] = stamps.word_of(cell, word);
      });
}

std::optional<Index> first_wrong(const Problem& problem, const StampedArray& array,
                                 Surroundings surroundings, const Queue& queue) {
  const Stamps stamps(problem, array.pencil, surroundings == Surroundings::halos_filled);
  const bool checks_poison = surroundings != Surroundings::unknown;
  const auto* data = static_cast<const std::uint32_t*>(array.data);
  Index first = 0;
  Kokkos::parallel_reduce(
      "kerf::compare", range(queue, array.capacity),
      KOKKOS_LAMBDA(Index element, Index & least) {
        const Index cell = stamps.cell_at(element);
        for (int word = 0; word < stamps.words && (cell >= 0 || checks_poison); ++word) {
          if (data[element * stamps.words + word] != stamps.word_of(cell, word))
            least = at_most(least, element);
        }
      },
      Kokkos::Min<Index>(first));
  return first < array.capacity ? std::optional(first) : std::nullopt;
}

}  // namespace kerf::transpose
