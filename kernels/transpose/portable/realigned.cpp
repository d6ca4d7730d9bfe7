// A permutation whose rows start anywhere. Narrow, unaligned accesses leave a GPU's memory waiting,
// so a team reads the aligned packs that its rows lie in, and writes only whole sectors: each row
// of the target starts its part of a tile up to a sector early.

#include "kernels/portable/compiled.hpp"
#include "kernels/portable/launch.hpp"
#include "kernels/portable/pack.hpp"
#include "kernels/transpose/variant.hpp"

namespace kerf::transpose {
namespace {

/// Axis a is the source's fastest, b the target's, and c the third.
struct Turn {
  std::int64_t size_a, size_b, size_c;
  std::int64_t from_b, from_c, to_a, to_c;

  static std::optional<Turn> of(const Problem& problem) {
    const Pencil from = problem.pencil(1, 0, 0);
    const Pencil to = problem.pencil(1, 0, 1);
    const int a = from.layout.order[0];
    const int b = to.layout.order[0];
    if (a == b) return std::nullopt;
    const int c = 3 - a - b;
    return Turn{from.extents[a], from.extents[b], from.extents[c], from.strides[b],
                from.strides[c], to.strides[a],   to.strides[c]};
  }
};

/// Tiles are as even along a as their widest allows.
struct TurnGrid {
  int width;
  std::int64_t tiles_a, tiles_b;

  TurnGrid(const Turn& turn, const Config& config, int element_bytes) {
    const std::int64_t widest = (config.at("packs") - 1) * 16 / element_bytes + 1;
    width = static_cast<int>(ceil_div(turn.size_a, ceil_div(turn.size_a, widest)));
    tiles_a = ceil_div(turn.size_a, width);
    tiles_b = ceil_div(turn.size_b + 32 / element_bytes - 1, config.at("height"));
  }
};

/// A row of scratch has `Packs`, and holds the source's cells at their places within their packs.
template <class T, int Packs, int Height>
struct RealignedKernel {
  static constexpr int threads = 256;
  static constexpr int width = pack_width<T>;
  static constexpr int early = 2 * width;
  static constexpr int rows = Height + early;
  static constexpr int scratch_bytes = rows * Packs * 16;

  Turn turn;
  TurnGrid grid;
  bool is_b_first;
  const T* from;
  T* to;

  struct Tile {
    std::int64_t from, to;  ///< Of its first row, which is `early` before its own.
    int cells_a, first_row, end_row;
  };

  /// The packs of a row change places, so that a column lies in many banks.
  KERF_INLINE static unsigned place_of(unsigned row, unsigned cell) {
    return row * Packs * width + (cell ^ row / width % 8 * width);
  }

  KERF_INLINE static unsigned cells_into(const T* start, std::int64_t offset, unsigned period) {
    return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(start) / sizeof(T) + offset) %
           period;
  }

  [[nodiscard]] KERF_INLINE Tile tile_of(unsigned index) const {
    const unsigned inner =
        peel(index, static_cast<unsigned>(is_b_first ? grid.tiles_b : grid.tiles_a));
    const unsigned outer =
        peel(index, static_cast<unsigned>(is_b_first ? grid.tiles_a : grid.tiles_b));
    const std::int64_t a = std::int64_t{is_b_first ? outer : inner} * grid.width;
    const std::int64_t b = std::int64_t{is_b_first ? inner : outer} * Height - early;
    return {a + b * turn.from_b + index * turn.from_c, a * turn.to_a + b + index * turn.to_c,
            at_most(grid.width, turn.size_a - a), b < 0 ? early : 1,
            at_most(rows, turn.size_b - b)};
  }

  /// A thread's rows are a multiple of a pack apart, so they all start alike.
  KERF_INLINE void read(const Tile& tile, T* scratch, unsigned thread) const {
    constexpr int step = threads / Packs;
    static_assert(step % width == 0);
    const int cell = static_cast<int>(thread % Packs) * width;
    const int first = static_cast<int>(thread / Packs);
    const std::int64_t start = tile.from + first * turn.from_b;
    const int own = cell - static_cast<int>(cells_into(from, start, width));
    if (own >= tile.cells_a) return;
    const T* source = from + start + own;
    const auto each_pack = [&](const auto& copy) {
      KERF_UNROLL
      for (int i = 0; i < ceil_div(rows, step); ++i, source += step * turn.from_b) {
        const int row = first + i * step;
        if ((i * step >= early || row >= tile.first_row) && row < tile.end_row)
          copy(scratch + place_of(row, cell));
      }
    };
    const std::int64_t cells = turn.size_a * turn.size_b * turn.size_c;
    if (tile.from + tile.first_row * turn.from_b >= width &&
        tile.from + (tile.end_row - 1) * turn.from_b + Packs * width <= cells) {
      each_pack([&](T* place) { start_aligned_copy(place, source); });
    } else {
      // The array's first and last packs may stick out of it.
      each_pack([&](T* place) {
        KERF_KEEP_ROLLED
        for (int j = 0; j < width; ++j) {
          if (source + j >= from && source + j < from + cells) start_copy(place + j, source + j, 1);
        }
      });
    }
    finish_copies();
  }

  /// A thread's rows of the target are a multiple of a sector apart, so they all start alike.
  KERF_INLINE void write(const Tile& tile, const T* scratch, unsigned thread) const {
    constexpr int lanes = Height / width;
    constexpr int step = threads / lanes;
    static_assert(step % early == 0);
    const auto first = static_cast<int>(thread / lanes);
    const std::int64_t start = tile.to + first * turn.to_a;
    const auto row =
        static_cast<int>(thread % lanes * width + early - cells_into(to, start, early));
    unsigned shifts[width];
    KERF_UNROLL
    for (int j = 0; j < width; ++j)
      shifts[j] = cells_into(from, tile.from + (row + j) * turn.from_b, width);
    const auto each_pack = [&](const auto& put) {
      T* target = to + start + row;
      KERF_UNROLL
      for (int i = 0; i < ceil_div(Packs * width, step); ++i, target += step * turn.to_a) {
        const int a = first + i * step;
        if (a >= tile.cells_a) break;
        Pack<T> pack;
        KERF_UNROLL
        for (int j = 0; j < width; ++j) pack[j] = scratch[place_of(row + j, a + shifts[j])];
        put(target, pack);
      }
    };
    if (row >= tile.first_row && row + width <= tile.end_row) {
      each_pack([](T* target, const Pack<T>& pack) { store_whole(target, pack); });
    } else if (row + width > tile.first_row && row < tile.end_row) {
      each_pack([&](T* target, const Pack<T>& pack) {
        KERF_UNROLL
        for (int j = 0; j < width; ++j) {
          if (row + j >= tile.first_row && row + j < tile.end_row) target[j] = pack[j];
        }
      });
    }
  }

  KERF_INLINE void operator()(const Team& team) const {
    const Tile tile = tile_of(team.index());
    T* const scratch = team.scratch<T>();
    team.each_thread([&](int thread) { read(tile, scratch, thread); });
    team.barrier();
    team.each_thread([&](int thread) { write(tile, scratch, thread); });
  }
};

template <class T, int Packs, int Height>
Plan plan_turn(const Turn& turn, const Config& config, const Queue& queue) {
  using Kernel = RealignedKernel<T, Packs, Height>;
  const TurnGrid grid(turn, config, sizeof(T));
  return [=, is_b_first = config.at("b_first") == 1](int, const void* from, void* to) {
    launch_teams<(Kernel::scratch_bytes <= 20 << 10 ? 2048 : 1536)>(
        "kerf::realign", queue,
        {grid.tiles_a * grid.tiles_b * turn.size_c, Kernel::threads, Kernel::scratch_bytes},
        Kernel{turn, grid, is_b_first, static_cast<const T*>(from), static_cast<T*>(to)});
  };
}

using TurnKernels = Compiled<Plan(const Turn&, const Config&, const Queue&)>;

template <class T, int Packs, int Height>
TurnKernels::Instance turn_kernel() {
  return {{{"packs", Packs}, {"height", Height}}, &plan_turn<T, Packs, Height>};
}

template <class T>
TurnKernels compile_turns() {
  constexpr int line = 128 / sizeof(T);
  return {turn_kernel<T, 16, line>(),     turn_kernel<T, 32, line>(),
          turn_kernel<T, 64, line>(),     turn_kernel<T, 16, 2 * line>(),
          turn_kernel<T, 32, 2 * line>(), turn_kernel<T, 8, 4 * line>(),
          turn_kernel<T, 16, 4 * line>()};
}

const TurnKernels& turn_kernels(Scalar type) {
  static const TurnKernels of_4 = compile_turns<std::uint32_t>();
  static const TurnKernels of_8 = compile_turns<std::uint64_t>();
  return size_of(type) == 4 ? of_4 : of_8;
}

Space turn_space(const Problem& problem, const Queue& queue) {
  const std::optional<Turn> turn = Turn::of(problem);
  const int size = size_of(problem.type);
  Space space;
  space.axis(turn_kernels(problem.type).axis()).axis("b_first", {0, 1});
  space.require("cells of 4 or 8 bytes, whose fastest axis changes",
                size <= 8 && turn && turn->size_a * turn->size_b * turn->size_c > 0);
  space.require("more team scratch than the device has",
                [=, device = queue.device()](const Config& c) {
                  return (c.at("height") + 32 / size) * c.at("packs") * 16 <= device.scratch_bytes;
                });
  space.require("fewer than 2^31 teams", [=](const Config& config) {
    const TurnGrid grid(*turn, config, size);
    return grid.tiles_a * grid.tiles_b * turn->size_c <= INT_MAX;
  });
  return space.prefer([=, is_gpu = queue.device().is_gpu](const Config&) {
    return is_gpu && std::min(turn->size_a, turn->size_b) >= 16;
  });
}

}  // namespace

Variant realigned_variant(Scalar /*type*/) {
  return {turn_space, [](const Problem& problem, const Config& config, const Queue& queue) {
            return turn_kernels(problem.type).find(config)(*Turn::of(problem), config, queue);
          }};
}

}  // namespace kerf::transpose
