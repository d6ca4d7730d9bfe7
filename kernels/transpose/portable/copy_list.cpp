#include "kernels/transpose/portable/copy_list.hpp"

#include "kernels/portable/compiled.hpp"
#include "kernels/portable/launch.hpp"
#include "kernels/portable/pack.hpp"
#include "kernels/transpose/portable/tiling.hpp"

namespace kerf::transpose {
namespace {

// A CPU's core takes a whole tile in order, which is what its caches want.
constexpr int team_size = built_for_gpu ? widest_tile : 1;

template <class T, int Cells>
struct CopyKernel {
  static constexpr int scratch_bytes = (Cells + widest_tile) * sizeof(T);

  Tiling only;  ///< Spares a single box the wait for the table.
  const Tiling* table;
  int boxes;
  const T* source;
  T* target;
  void* const* targets;

  /// Cells of a tile, in memory or in scratch.
  template <class Cell, class Index>
  struct Patch {
    Cell* corner;
    Index fast, slow;  ///< Strides.
  };

  /// Moves this thread's cells. A tile is at most a team wide, or else a single row.
  template <class From, class To>
  KERF_INLINE static void move(int thread, int shift, int fast_left, int slow_left,
                               const From& from, const To& to) {
    if constexpr (built_for_gpu) {
      const bool is_row = Cells == 1 << shift;
      const int fast = thread & ((1 << shift) - 1);
      const int slow = thread >> shift;
      const int rows_at_once = team_size >> shift;
      const int first = is_row ? fast : slow;
      const int left = fast >= fast_left ? 0 : (is_row ? fast_left : slow_left) - first;
      const int step = is_row ? team_size : rows_at_once;
      const T* source = from.corner + (fast * from.fast + slow * from.slow);
      T* target = to.corner + (fast * to.fast + slow * to.slow);
      const auto source_step = step * (is_row ? from.fast : from.slow);
      const auto target_step = step * (is_row ? to.fast : to.slow);
      // All loads start before the first store.
      T held[Cells / team_size];
      KERF_UNROLL
      for (int i = 0; i < Cells / team_size; ++i, source += source_step) {
        held[i] = i * step < left ? *source : T{};
      }
      KERF_UNROLL
      for (int i = 0; i < Cells / team_size; ++i, target += target_step) {
        if (i * step < left) *target = held[i];
      }
    } else {
      for (int slow = 0; slow < slow_left; ++slow) {
        const T* source = from.corner + slow * from.slow;
        T* target = to.corner + slow * to.slow;
        for (int fast = 0; fast < fast_left; ++fast)
          target[fast * to.fast] = source[fast * from.fast];
      }
    }
  }

  KERF_INLINE void copy(const Team& team, const Tiling& box) const {
    const T* from = source + box.from;
    T* to = (targets != nullptr ? static_cast<T*>(targets[box.peer]) : target) + box.to;
    std::int64_t size_a = box.size_a;
    std::int64_t size_b = box.size_b;
    unsigned index = team.index() - box.first_team;
    KERF_UNROLL
    for (int i = 0; i < 3; ++i) {
      const std::int64_t tile = i == 2 ? index : peel(index, box.walks[i].tiles);
      from += tile * box.walks[i].from;
      to += tile * box.walks[i].to;
      size_a -= tile * box.walks[i].a;
      size_b -= tile * box.walks[i].b;
    }
    const int shift_a = box.shift_a;
    const int shift_b = box.shift_b;
    const int left_a = at_most(1 << shift_a, size_a);
    const int left_b = at_most(1 << shift_b, size_b);
    using Global = Patch<T, std::int64_t>;
    const Patch<const T, std::int64_t> read{from, box.from_a, box.from_b};
    if (!box.turns) {
      return team.each_thread([&](int thread) {
        move(thread, shift_a, left_a, left_b, read, Global{to, box.to_a, box.to_b});
      });
    }
    T* const tile = team.scratch<T>();
    const int pitch = (1 << shift_a) + 1;  // Odd, which spreads a column over the banks.
    team.each_thread([&](int thread) {
      move(thread, shift_a, left_a, left_b, read, Patch<T, int>{tile, 1, pitch});
    });
    team.barrier();
    team.each_thread([&](int thread) {
      move(thread, shift_b, left_b, left_a, Patch<T, int>{tile, pitch, 1},
           Global{to, box.to_b, box.to_a});
    });
  }

  KERF_INLINE void operator()(const Team& team) const {
    if (boxes == 1) return copy(team, only);
    copy(team,
         table[count_while(boxes, [&](int i) { return table[i].first_team <= team.index(); }) - 1]);
  }
};

using Launch = std::function<void(const void*, void*, void* const*)>;

template <class T, int Cells>
Launch launcher(const std::vector<Tiling>& boxes, std::int64_t teams, const Queue& queue) {
  using Kernel = CopyKernel<T, Cells>;
  const Buffer table = copy_to_device(boxes, queue);
  int scratch_bytes = 0;
  for (const Tiling& box : boxes) {
    if (box.turns) scratch_bytes = Kernel::scratch_bytes;
  }
  constexpr int held_bytes = Cells / widest_tile * sizeof(T);
  return [=, only = boxes.front(), count = static_cast<int>(boxes.size())](
             const void* from, void* to, void* const* targets) {
    launch_teams<(held_bytes <= 32   ? 1536
                  : held_bytes <= 64 ? 1280
                                     : 1024)>(
        "kerf::copy", queue, {teams, team_size, scratch_bytes},
        Kernel{only, table.data<Tiling>(), count, static_cast<const T*>(from), static_cast<T*>(to),
               targets});
  };
}

using Kernels = Compiled<Launch(const std::vector<Tiling>&, std::int64_t, const Queue&)>;

template <class T, int... Cells>
Kernels compile() {
  return {{{{"tile_cells", Cells}}, &launcher<T, Cells>}...};
}

const Kernels& kernels_for(Scalar type) {
  static const Kernels of_4 = compile<std::uint32_t, 1024, 2048, 4096, 8192>();
  static const Kernels of_8 = compile<std::uint64_t, 1024, 2048, 4096>();
  static const Kernels of_16 = compile<Pack<std::uint64_t, 2>, 512, 1024, 2048>();
  return size_of(type) == 4 ? of_4 : size_of(type) == 8 ? of_8 : of_16;
}

}  // namespace

void add_tile_axes(Space& space, Scalar type, const Device& device, bool is_brief) {
  space.axis(kernels_for(type).axis())
      .axis("tile_width", {16, 32, 64, 128, 256})
      .axis("route", {0, 1, 2, 3});
  space.require("more team scratch than the device has", [=](const Config& config) {
    return (config.at("tile_cells") + widest_tile) * size_of(type) <= device.scratch_bytes;
  });
  // Both sides of a tile should be whole cache lines.
  space.prefer([=](const Config& config) {
    const std::int64_t width = config.at("tile_width");
    const std::int64_t height = config.at("tile_cells") / width;
    if (is_brief) return config.at("tile_cells") == 2048 && width == 32 && config.at("route") == 1;
    return std::min(width, height) * size_of(type) >= 128 ||
           (width == 32 && config.at("tile_cells") == 512);
  });
}

Config plain_tile() { return {{"tile_cells", 1024}, {"tile_width", 32}, {"route", 1}}; }

CopyList::CopyList(const std::vector<BoxCopy>& boxes, Scalar type, const Config& tile,
                   const Queue& queue) {
  std::vector<Tiling> tilings;
  std::int64_t teams = 0;
  for (const BoxCopy& box : boxes) {
    if (box.elements() == 0) continue;
    tilings.push_back(tiling_of(box, static_cast<int>(tile.at("tile_cells")),
                                static_cast<int>(tile.at("tile_width")),
                                static_cast<Route>(tile.at("route"))));
    tilings.back().first_team = static_cast<int>(teams);
    teams += tilings.back().teams();
    if (teams > INT_MAX) throw Unsupported("the copy needs 2^31 teams or more");
  }
  if (teams > 0) launch_ = kernels_for(type).find(tile)(tilings, teams, queue);
}

}  // namespace kerf::transpose
