// Hopper's kernel. Teams stay for the whole product. In each, one group of warps has the copy
// engine keep a ring of panels full, for its cluster's other teams too, and one or two groups of
// warps multiply.

#include "kernels/gemm/cuda/wgmma_steps.hpp"

namespace kerf::gemm::wgmma {
namespace {

using namespace hopper;

// A group lends its staged C to one spare warp, and has it back before it stages the next.
KERF_DEVICE void lend(int group) {
  asm volatile("bar.arrive %0, 160;" ::"r"(group + 3) : "memory");
}
KERF_DEVICE void await_loan(int group) {
  asm volatile("bar.sync %0, 160;" ::"r"(group + 3) : "memory");
}
KERF_DEVICE void return_loan(int group) {
  __syncwarp();
  asm volatile("bar.arrive %0, 160;" ::"r"(group + 5) : "memory");
}
KERF_DEVICE void await_return(int group) {
  asm volatile("bar.sync %0, 160;" ::"r"(group + 5) : "memory");
}

template <class T, int TileN>
struct Team {
  static constexpr bool is_split = std::is_same_v<T, f32>;
  static constexpr int planes = is_split ? 3 : 1;
  using Sums = Fragments<float, 1, TileN / 8>;

  const Arguments& p;
  unsigned panels;
  Ring ring;
  int cluster = ring.cluster;
  int rank = static_cast<int>(blockIdx.x & (cluster - 1));
  int worker = static_cast<int>(blockIdx.x >> cluster / 2);
  int rank_m = rank & (p.cluster_m - 1);
  int rank_n = rank >> (p.cluster_m - 1);
  int a_bytes = p.groups * group_rows * line_bytes;
  int stage_bytes = a_bytes + TileN * line_bytes;

  /// Of a group's part of this team's tile, in elements.
  KERF_DEVICE TilePlace corner_of(const TilePlace& place, int group) const {
    return {(place.row * p.cluster_m + rank_m) * p.groups * group_rows + group * group_rows,
            (place.column * p.cluster_n + rank_n) * TileN, place.matrix};
  }

  KERF_DEVICE static void load_panel(unsigned panel, const CUtensorMap& map, const Panels& input,
                                     int part, int outer, int k, int plane, Barrier arrival,
                                     std::uint16_t teams) {
    KERF_KEEP_ROLLED
    for (int line = part * input.lines; line < (part + 1) * input.lines; line += input.box_lines) {
      const int3 at = input.is_k_contiguous
                          ? int3{k, outer + line, plane}
                          : int3{outer + (line & -line_elements), k + (line & 63), plane};
      load_box(panel + line * line_bytes, map, at, arrival, teams);
    }
  }

  KERF_DEVICE void produce() const {
    const auto share_a =
        static_cast<std::uint16_t>(p.cluster_n == 1 ? 0 : (1 | 1 << p.cluster_m) << rank_m);
    const auto share_b = static_cast<std::uint16_t>(p.cluster_m == 1 ? 0 : 3 << 2 * rank_n);
    ring.fill(
        p.schedule, worker, p.lends_c ? 2 : 4, planes, stage_bytes,
        [&](const TilePlace& place, int step, int turn, int stage) {
          const TilePlace corner = corner_of(place, 0);
          const int k = step * line_elements;
          // The smallest plane first, which is also the first to be done with.
          const int plane = (turn + 2) % planes;
          const unsigned to = panels + stage * stage_bytes;
          load_panel(to, p.a_map, p.a, rank_n, corner.row, k,
                     corner.matrix * p.a.is_batched * planes + plane, ring.full(stage), share_a);
          load_panel(to + a_bytes, p.b_map, p.b, rank_m, corner.column, k,
                     corner.matrix * p.b.is_batched * planes + plane, ring.full(stage), share_b);
        });
  }

  template <bool AByK, bool BByK>
  KERF_DEVICE void start_step(Sums& sums, int group, int a_stage, int b_stage, bool adds) const {
    const unsigned a = panels + a_stage * stage_bytes + group * group_rows * line_bytes;
    const unsigned b = panels + b_stage * stage_bytes + a_bytes;
    start_line<T, AByK, BByK>(sums, a, b, adds);
  }

  /// The six products of planes that matter to f32, the smallest first. Tensor cores truncate
  /// their sums, so each step's is added to the total outside them.
  template <bool AByK, bool BByK>
  KERF_DEVICE void accumulate_planes(Sums& sums, int group, int steps, Stage& next) const {
    sums.clear();
    KERF_KEEP_ROLLED
    for (int step = 0; step < steps; ++step) {
      Sums part;
      const int low = ring.take(next);
      const int high = ring.take(next);
      begin_products();
      start_step<AByK, BByK>(part, group, low, high, false);
      start_step<AByK, BByK>(part, group, high, low, true);
      commit_products();
      const int middle = ring.take(next);
      begin_products();
      start_step<AByK, BByK>(part, group, middle, middle, true);
      commit_products();
      await_products<1>();
      ring.release(low);
      begin_products();
      start_step<AByK, BByK>(part, group, middle, high, true);
      start_step<AByK, BByK>(part, group, high, middle, true);
      start_step<AByK, BByK>(part, group, high, high, true);
      commit_products();
      await_products<0>();
      pin(part);
      ring.release(high);
      ring.release(middle);
      sums.add([&](int number) { return part.at[0][number]; });
    }
  }

  template <bool AByK, bool BByK>
  KERF_DEVICE void multiply(Sums& sums, int group, int steps, Stage& next) const {
    if constexpr (is_split) {
      accumulate_planes<AByK, BByK>(sums, group, steps, next);
    } else {
      accumulate_through(ring, next, steps, sums, [&](int stage) {
        start_step<AByK, BByK>(sums, group, stage, stage, true);
      });
    }
  }

  KERF_DEVICE unsigned staging_of(int group) const {
    return panels + p.stages * stage_bytes + group * p.staged_columns * line_bytes;
  }

  /// Whether a spare warp writes this tile's C, while the groups go on to their next piece.
  KERF_DEVICE bool is_lent(int tile) const {
    const Schedule& s = p.schedule;
    return p.lends_c && tile < s.whole_tiles &&
           (tile + s.workers < s.whole_tiles || worker < s.sharers);
  }

  /// For a C that the copy engine cannot address. Eight lanes take a column, and write whole packs
  /// but at its ends. Columns that are eight apart meet the packs alike, and the swizzle too.
  template <int Threads>
  KERF_DEVICE void copy_out(unsigned staged, int columns, const TilePlace& corner) const {
    constexpr int step = Threads < 64 ? 8 : Threads / 8;
    const int lane = static_cast<int>(threadIdx.x % 8);
    const int rows = min(group_rows, p.c.m - corner.row);
    const int end = min(columns, p.c.n - corner.column);
    KERF_KEEP_ROLLED
    for (int first = threadIdx.x % Threads / 8; first < step; first += Threads / 8) {
      T* to = static_cast<T*>(p.c.c) + corner.matrix * p.c.stride +
              (corner.column + first) * p.c.ld + corner.row;
      const auto head = static_cast<int>(-reinterpret_cast<std::uintptr_t>(to) % 16 / sizeof(T));
      const int body = head + 8 * lane;
      const int tail = head + ((rows - head) & -8) + lane;
      KERF_KEEP_ROLLED
      for (int column = first; column < end; column += step, to += step * p.c.ld) {
        const auto at = [&](int row) {
          return __cvta_shared_to_generic(staged + column * line_bytes +
                                          (2 * row % line_bytes ^ first % 8 * 16));
        };
        // Or the compiler works out each of the three addresses from the start of C.
        asm("" : "+l"(to));
        __builtin_assume(__isGlobal(to));
        unsigned pairs[5];
        KERF_UNROLL
        for (int i = 0; i < 5; ++i) pairs[i] = *static_cast<unsigned*>(at((body & -2) + 2 * i));
        const T at_head = *static_cast<T*>(at(lane));
        const T at_tail = *static_cast<T*>(at(tail & (group_rows - 1)));
        Pack<unsigned> pack;
        KERF_UNROLL
        for (int i = 0; i < 4; ++i) pack[i] = __funnelshift_r(pairs[i], pairs[i + 1], 16 * head);
        if (body + 8 <= rows) *reinterpret_cast<Pack<unsigned>*>(to + body) = pack;
        if (lane < min(head, rows)) to[lane] = at_head;
        if (tail >= head && tail < rows) to[tail] = at_tail;
      }
    }
  }

  KERF_DEVICE void write_lent_tiles(int group) const {
    for (int tile = worker; is_lent(tile); tile += p.schedule.workers) {
      await_loan(group);
      copy_out<32>(staging_of(group), TileN, corner_of(p.schedule.place_of(tile), group));
      return_loan(group);
    }
  }

  /// Through shared memory, from where whole columns leave while the next tile is multiplied.
  KERF_DEVICE void write_staged(Sums& sums, int group, const TilePlace& corner, bool lends) const {
    const bool is_leader = threadIdx.x % group_threads == 0;
    const int lane = lane_index();
    const int chunk = static_cast<int>(threadIdx.x / 32 % 4) * 2 + lane / 8 % 2;
    const int own = (lane / 16 * 8 + lane % 8) * line_bytes + (chunk ^ lane % 8) * 16;
    int filled = p.staged_columns;
    KERF_UNROLL
    for (int first = 0; first < TileN; first += 64, filled += 64) {
      const int columns = at_most(64, TileN - first);
      if (filled == p.staged_columns) {
        if (is_leader) finish_stores();
        sync_group(group);
        filled = 0;
      }
      const unsigned staged = staging_of(group) + filled * line_bytes;
      KERF_UNROLL
      for (int j = 0; j < columns; j += 16)
        store_columns(staged + j * line_bytes + own, narrow_blocks<T>(sums, first + j));
      const bool is_full = filled + 64 == p.staged_columns || first + 64 >= TileN;
      if (lends || !(p.has_c_map || is_full)) continue;
      order_with_copies();
      sync_group(group);
      if (!p.has_c_map) {
        copy_out<group_threads>(staging_of(group), filled + columns,
                                {corner.row, corner.column + first - filled, corner.matrix});
      } else if (is_leader) {
        KERF_UNROLL
        for (int j = 0; j < columns; j += c_box_columns(TileN))
          store_box(p.c_map, {corner.row, corner.column + first + j, corner.matrix},
                    staged + j * line_bytes);
      }
    }
    if (lends) lend(group);
  }

  KERF_DEVICE void finish(Sums& sums, int group, const Piece& piece,
                          const TilePlace& corner) const {
    const Schedule& schedule = p.schedule;
    const int warp = static_cast<int>(threadIdx.x / 32 % 4);
    const bool is_shared = piece.end - piece.first < schedule.steps;
    if (is_shared && !sums.join(schedule, piece.tile - schedule.whole_tiles, worker,
                                (rank * p.groups + group) * 4 + warp, cluster * p.groups * 4))
      return;
    const Patch<T> patch(p.c, corner.matrix, corner.row + 16 * warp, corner.column);
    patch.scale(sums);
    // A shared tile's warps finish in different teams, so they cannot stage together.
    if constexpr (!is_split) {
      if (!is_shared && p.staged_columns > 0)
        return write_staged(sums, group, corner, is_lent(piece.tile));
    }
    patch.store(sums);
  }

  KERF_DEVICE void consume(int group) const {
    bool is_on_loan = false;
    Stage next;
    Pieces pieces(p.schedule, worker);
    for (Piece piece; pieces.next(p.schedule, piece);) {
      const TilePlace corner = corner_of(p.schedule.place_of(piece.tile), group);
      Sums sums;
      const int steps = piece.end - piece.first;
      if (TileN % line_elements != 0 || p.b.is_k_contiguous) {
        if (p.a.is_k_contiguous) {
          multiply<true, true>(sums, group, steps, next);
        } else {
          multiply<false, true>(sums, group, steps, next);
        }
      } else if (p.a.is_k_contiguous) {
        multiply<true, false>(sums, group, steps, next);
      } else {
        multiply<false, false>(sums, group, steps, next);
      }
      if (is_on_loan) await_return(group);
      finish(sums, group, piece, corner);
      is_on_loan = is_lent(piece.tile);
    }
    finish_stores();
  }

  KERF_DEVICE void ask_for_first_lines() const {
    Piece piece;
    if (!Pieces(p.schedule, worker).next(p.schedule, piece)) return;
    const int top = corner_of(p.schedule.place_of(piece.tile), 0).row + rank_n * p.a.lines;
    take_head_start<4>(p.head, p.groups, top, p.a.lines, piece.first, piece.end);
  }

  KERF_DEVICE void run() const {
    if (p.head.rows > 0 && threadIdx.x >= group_threads) ask_for_first_lines();
    if (threadIdx.x == 32) {
      prefetch_map(p.a_map);
      prefetch_map(p.b_map);
      if (p.has_c_map) prefetch_map(p.c_map);
    }
    ring.start(4 * p.groups);
    const int group = uniform(static_cast<int>(threadIdx.x / group_threads)) - 1;
    constexpr bool needs_registers = TileN * (is_split ? 2 : 1) > 128;
    if (group < 0) {
      if constexpr (needs_registers) give_up_registers();
      produce();
      const int spare = uniform(static_cast<int>(threadIdx.x / 32)) - 2;
      if constexpr (!is_split) {
        if (spare >= 0 && spare < p.groups) write_lent_tiles(spare);
      }
    } else {
      if constexpr (needs_registers) take_more_registers();
      consume(group);
    }
  }
};

template <class T, int TileN>
__global__ void __launch_bounds__(3 * group_threads, 1)
    multiply(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(1024) char shared[];
  const auto panels = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  const int lines = arguments.stages * (arguments.groups * group_rows + TileN) +
                    arguments.groups * arguments.staged_columns;
  const Ring ring{panels + lines * line_bytes, arguments.stages,
                  arguments.cluster_m * arguments.cluster_n};
  Team<T, TileN>{arguments, panels, ring}.run();
}

template <class T, int... TileN>
std::vector<Kernel> compile() {
  return {{reinterpret_cast<const void*>(&multiply<T, TileN>), TileN}...};
}

/// Among so many wide tiles, one nearly always fills the last wave.
template <class T>
std::vector<Kernel> all_widths() {
  return compile<T, 16, 32, 64, 96, 128, 144, 160, 176, 192, 208, 224, 240, 256>();
}

}  // namespace

std::vector<Kernel> kernels(Scalar type) {
  if (type == Scalar::f32) return compile<f32, 128, 192>();
  return type == Scalar::f16 ? all_widths<f16>() : all_widths<bf16>();
}

}  // namespace kerf::gemm::wgmma
