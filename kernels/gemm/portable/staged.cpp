// For products with a small side, which memory limits. A team copies its share of A and B to
// scratch in the widest accesses, whatever the matrices' sizes; multiplies there; and writes C
// back through scratch likewise. Teams on one compute unit overlap each other's phases.

#include "kernels/gemm/portable/operands.hpp"
#include "kernels/gemm/portable/staged_layout.hpp"
#include "kernels/gemm/split_k.hpp"
#include "kernels/portable/compiled.hpp"
#include "kernels/portable/launch.hpp"

namespace kerf::gemm {
namespace {

/// Part of a batch in device memory: `count` matrices of `lines` columns of `inner` elements.
struct Box {
  int inner, lines, count;
  std::int64_t ld, stride;
};

/// Divides by multiplying. Exact while dividend times divisor is below 2^31.
class Divisor {
 public:
  KERF_INLINE explicit Divisor(unsigned value) : value_(value), magic_(0x80000000U / value + 1) {}

  KERF_INLINE int peel(int& index) const {
    const auto rest = static_cast<int>(std::uint64_t{magic_} * (2U * index) >> 32);
    const int coordinate = index - rest * static_cast<int>(value_);
    index = rest;
    return coordinate;
  }

 private:
  unsigned value_, magic_;
};

/// Calls `move(memory_offset, scratch_offset, valid)` for this thread's packs of the box. Columns
/// and matrices that touch on both sides merge, so even 3 x 3 matrices move in whole packs.
template <int Width, class Move>
KERF_INLINE void for_each_pack(Box box, Placement placement, int thread, int threads,
                               const Move& move) {
  if (box.ld == box.inner && placement.pitch == box.inner) {
    box.inner *= box.lines;
    box.lines = 1;
  }
  if (box.lines == 1 &&
      (box.count == 1 || (box.stride == box.inner && placement.slot == box.inner))) {
    const int total = box.inner * box.count;
    for (int at = thread * Width; at < total; at += threads * Width) move(at, at, total - at);
    return;
  }
  const int packs_per_line = ceil_div(box.inner, Width);
  const Divisor by_packs(packs_per_line);
  const Divisor by_lines(box.lines);
  for (int pack = thread; pack < packs_per_line * box.lines * box.count; pack += threads) {
    int matrix = pack;
    const int along = Width * by_packs.peel(matrix);
    const int line = by_lines.peel(matrix);
    move(along + line * box.ld + matrix * box.stride,
         along + line * placement.pitch + matrix * placement.slot, box.inner - along);
  }
}

template <class T, int ThreadM, int ThreadN>
struct StagedKernel {
  Input<T> a, b;
  Output<T> c;
  std::int64_t m, n, k, batch;
  StagedLayout layout;

  /// The team's share of the problem.
  struct Share {
    std::int64_t row, column, matrix;
    int rows, columns, matrices, slice;
  };

  /// A thread's rows and columns are interleaved with its neighbours'. `copy` is its matrix
  /// within the share or its lane along k, and in either case the copy of C that it fills.
  struct Tile {
    int row, column, copy;
    Sum<T> sums[ThreadN][ThreadM];
  };

  [[nodiscard]] KERF_INLINE Share share_of(unsigned team) const {
    const auto take = [&](std::int64_t extent) {
      return extent == 1 ? 0 : peel(team, static_cast<unsigned>(extent));
    };
    Share share{};
    share.slice = static_cast<int>(take(layout.slices));
    share.row = std::int64_t{take(layout.blocks_m)} * layout.block_m;
    share.column = std::int64_t{take(layout.blocks_n)} * layout.block_n;
    share.matrix = std::int64_t{team} * layout.matrices;
    share.rows = at_most(layout.block_m, m - share.row);
    share.columns = at_most(layout.block_n, n - share.column);
    share.matrices = at_most(layout.matrices, batch - share.matrix);
    return share;
  }

  KERF_INLINE void stage(const Input<T>& input, const T* corner, int outer, int depth, int count,
                         T* scratch, Placement placement, int thread) const {
    const Box box{input.is_k_contiguous ? depth : outer, input.is_k_contiguous ? outer : depth,
                  count, input.ld, input.stride};
    for_each_pack<pack_width<T>>(box, placement, thread, layout.threads,
                                 [&](std::int64_t from, int to, int valid) {
                                   start_copy(scratch + to, corner + from, valid);
                                 });
  }

  /// Rows, columns and copies past the edge repeat the last one, and their sums are dropped.
  KERF_INLINE void multiply(Tile& tile, const Share& share, int depth, const T* scratch) const {
    const int matrix = at_most(share.matrices - 1, tile.copy);
    const int lane = at_most(layout.lanes - 1, tile.copy);
    const int step_a = a.is_k_contiguous ? 1 : layout.a.pitch;
    const int step_b = b.is_k_contiguous ? 1 : layout.b.pitch;
    const T* left[ThreadM];
    const T* right[ThreadN];
    KERF_UNROLL
    for (int i = 0; i < ThreadM; ++i) {
      const int row = at_most(share.rows - 1, tile.row + i * layout.tiles_m);
      left[i] = scratch + matrix * layout.a.slot + lane * step_a +
                row * (a.is_k_contiguous ? layout.a.pitch : 1);
    }
    KERF_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      const int column = at_most(share.columns - 1, tile.column + j * layout.tiles_n);
      right[j] = scratch + layout.b_start + matrix * layout.b.slot + lane * step_b +
                 column * (b.is_k_contiguous ? layout.b.pitch : 1);
    }
    const auto add_step = [&](int bytes_a, int bytes_b) {
      Sum<T> column[ThreadM];
      KERF_UNROLL
      for (int i = 0; i < ThreadM; ++i) column[i] = a.value_of(at_bytes(left[i], bytes_a));
      KERF_UNROLL
      for (int j = 0; j < ThreadN; ++j) {
        const Sum<T> factor = b.value_of(at_bytes(right[j], bytes_b));
        KERF_UNROLL
        for (int i = 0; i < ThreadM; ++i) add_product(tile.sums[j][i], column[i], factor);
      }
    };
    // Offsets that a whole warp shares live in its uniform registers, and cost no arithmetic.
    int bytes_a = 0;
    int bytes_b = 0;
    int left_over = depth;
    for (; left_over >= layout.lanes; left_over -= layout.lanes) {
      add_step(bytes_a, bytes_b);
      bytes_a += layout.lanes * step_a * int{sizeof(T)};
      bytes_b += layout.lanes * step_b * int{sizeof(T)};
    }
    if (lane < left_over) add_step(bytes_a, bytes_b);
  }

  KERF_INLINE static T at_bytes(const T* start, int bytes) {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(start) + bytes);
  }

  KERF_INLINE void deposit(const Tile& tile, Sum<T>* scratch) const {
    KERF_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      const int column = tile.column + j * layout.tiles_n;
      KERF_UNROLL
      for (int i = 0; i < ThreadM; ++i) {
        const int row = tile.row + i * layout.tiles_m;
        if (row < layout.block_m && column < layout.block_n) {
          scratch[tile.copy * layout.c.slot + column * layout.c.pitch + row] = tile.sums[j][i];
        }
      }
    }
  }

  KERF_INLINE void add_lanes(const Team& team, Sum<T>* scratch) const {
    for (int left = layout.lanes; left > 1; left = ceil_div(left, 2)) {
      const int distance = ceil_div(left, 2) * layout.c.slot;
      team.each_thread([&](int thread) {
        for (int at = thread; at < left / 2 * layout.c.slot; at += layout.threads) {
          scratch[at] = scratch[at] + scratch[at + distance];
        }
      });
      team.barrier();
    }
  }

  KERF_INLINE void write(const Share& share, const Sum<T>* scratch, int thread) const {
    constexpr int width = pack_width<Sum<T>>;
    const std::int64_t corner = c.offset(share.slice, share.matrix, share.row, share.column);
    for_each_pack<width>({share.rows, share.columns, share.matrices, c.ld, c.stride}, layout.c,
                         thread, layout.threads, [&](std::int64_t to, int from, int valid) {
                           c.write(corner + to, load<width>(scratch + from, valid), valid);
                         });
  }

  KERF_INLINE void operator()(const Team& team) const {
    const Share share = share_of(team.index());
    const int copies = share.matrices * layout.lanes;
    auto* const inputs = team.scratch<T>();
    auto* const results = team.scratch<Sum<T>>();

    PerThread<Tile, most_staged_threads> tiles;
    team.each_thread([&](unsigned thread) {
      auto index = thread;
      const auto row = static_cast<int>(peel(index, layout.tiles_m));
      const auto column = static_cast<int>(peel(index, layout.tiles_n));
      tiles[static_cast<int>(thread)] = {row, column, static_cast<int>(index), {}};
    });
    // Slices interleave, so that teams running together read neighbouring memory.
    for (std::int64_t first = std::int64_t{share.slice} * layout.depth; first < k;
         first += std::int64_t{layout.slices} * layout.depth) {
      const int depth = at_most(layout.depth, k - first);
      team.each_thread([&](int thread) {
        stage(a, a.at(share.matrix, share.row, first), share.rows, depth, share.matrices, inputs,
              layout.a, thread);
        stage(b, b.at(share.matrix, share.column, first), share.columns, depth, share.matrices,
              inputs + layout.b_start, layout.b, thread);
        finish_copies();
      });
      team.barrier();
      team.each_thread([&](int thread) { multiply(tiles[thread], share, depth, inputs); });
      team.barrier();
    }
    team.each_thread([&](int thread) {
      if (tiles[thread].copy < copies) deposit(tiles[thread], results);
    });
    team.barrier();
    add_lanes(team, results);
    team.each_thread([&](int thread) { write(share, results, thread); });
  }
};

template <class T, int ThreadM, int ThreadN>
Plan plan(const Problem& problem, const StagedLayout& layout, const Queue& queue) {
  const SplitK split(problem, layout.slices, queue);
  constexpr int registers = 48 + ThreadM * ThreadN * sizeof(Sum<T>) * 5 / 16;
  return [=](const Operands& operands) {
    launch_teams<threads_with(registers)>(
        "kerf::staged", queue,
        {layout.teams, layout.threads, static_cast<int>(layout.scratch_bytes)},
        StagedKernel<T, ThreadM, ThreadN>{Input<T>::a(problem, operands),
                                          Input<T>::b(problem, operands),
                                          Output<T>::to(problem, operands, split.workspace()),
                                          problem.m, problem.n, problem.k, problem.batch, layout});
    split.finish(operands);
  };
}

using Kernels = Compiled<Plan(const Problem&, const StagedLayout&, const Queue&)>;

template <class T, int ThreadM, int ThreadN>
Kernels::Instance tile() {
  return {{{"thread_m", ThreadM}, {"thread_n", ThreadN}}, &plan<T, ThreadM, ThreadN>};
}

template <class T>
Kernels compile() {
  if constexpr (std::is_floating_point_v<T>) {
    return {tile<T, 2, 2>(), tile<T, 3, 3>(), tile<T, 4, 4>(), tile<T, 6, 6>(),
            tile<T, 8, 4>(), tile<T, 4, 1>(), tile<T, 1, 4>()};
  } else {
    return {tile<T, 2, 2>(), tile<T, 3, 3>(), tile<T, 4, 4>()};
  }
}

template <class T, auto space_of>
Variant staged_variant() {
  static const Kernels kernels = compile<T>();
  return {[](const Problem& problem, const Queue& queue) {
            return space_of(problem, queue.device(), kernels.axis());
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, staged_layout(problem, config, queue.device()),
                                        queue);
          }};
}

}  // namespace

Variant small_variant(Scalar type) {
  return visit(type, [](auto element) { return staged_variant<decltype(element), small_space>(); });
}

Variant long_k_variant(Scalar type) {
  return visit(type,
               [](auto element) { return staged_variant<decltype(element), long_k_space>(); });
}

}  // namespace kerf::gemm
