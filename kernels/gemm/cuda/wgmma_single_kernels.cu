// For products of a few waves, where starting and ending count. A team has one tile and no
// schedule, and the tile's height is free, so that one wave can fill the device.

#include "kernels/gemm/cuda/wgmma_single_kernels.hpp"
#include "kernels/gemm/cuda/wgmma_steps.hpp"

namespace kerf::gemm::wgmma::single {
namespace {

using namespace hopper;

/// A group's way into C. It lays its part out in the spent ring as C is, with the columns spread
/// over the banks, and eight lanes then take 64 rows of a column.
template <class T, bool IsTurned, int Width>
class Outlet {
 public:
  using Sums = Fragments<float, 1, Width / 8>;
  static constexpr int height = IsTurned ? Width : group_rows;
  static constexpr int columns = IsTurned ? group_rows : Width;
  static constexpr int pitch = 2 * height + 16;

  /// Made while the first panels are on their way, and not when the whole device waits for it.
  KERF_DEVICE Outlet(const Result& c, TilePlace corner, int bottom, unsigned staged) : c_(c) {
    const int thread = static_cast<int>(threadIdx.x % group_threads), lane = lane_index();
    const int own = thread / 32 * 16;
    warp_corner_ = corner;
    (IsTurned ? warp_corner_.column : warp_corner_.row) += own;
    stored_ = staged + (IsTurned ? (own + lane % 16) * pitch + lane / 16 * 16
                                 : (lane / 16 * 8 + lane % 8) * pitch + 2 * (own + (lane & 8)));
    loaded_ = staged + thread / 8 * pitch + thread % 8 * 16;
    const int row = corner.row + thread % 8 * 8, column = corner.column + thread / 8;
    first_ = static_cast<T*>(c.c) + corner.matrix * c.stride + column * c.ld + row;
    rows_ = min(bottom, c.m) - row;
    columns_ = c.n - column;
    asm volatile("" : "+r"(stored_), "+r"(loaded_), "+l"(first_), "+r"(rows_), "+r"(columns_));
  }

  KERF_DEVICE void stage(Sums& sums) const {
    if (c_.alpha != 1 || c_.beta != 0)
      Patch<T, IsTurned>(c_, warp_corner_.matrix, warp_corner_.row, warp_corner_.column)
          .scale(sums);
    KERF_UNROLL
    for (int j = 0; j < Width; j += 16) {
      if (IsTurned) store_rows(stored_ + 2 * j, narrow_blocks<T>(sums, j));
      if (!IsTurned) store_columns(stored_ + j * pitch, narrow_blocks<T>(sums, j));
    }
  }

  KERF_DEVICE void write() const {
    T* to = first_;
    __builtin_assume(__isGlobal(to));
    KERF_UNROLL
    for (int j = 0; j < columns; j += 16, to += 16 * c_.ld) {
      KERF_UNROLL
      for (int i = 0; i < height; i += 64) {
        const uint4 pack = load_shared(loaded_ + j * pitch + 2 * i);
        if (i < rows_ && j < columns_) *reinterpret_cast<uint4*>(to + i) = pack;
      }
    }
  }

 private:
  const Result& c_;
  TilePlace warp_corner_;
  unsigned stored_, loaded_;
  T* first_;
  int rows_, columns_;
};

template <class T, Form form, int Width>
struct Team {
  static constexpr bool is_turned = form == Form::turned;
  static constexpr int depth = depth_for(Width);
  using Out = Outlet<T, is_turned, Width>;
  using Sums = typename Out::Sums;

  const Arguments& p;
  Ring ring;
  unsigned panels = ring.barriers + barrier_bytes;
  int tile_m = is_turned ? Width : p.tile_m, tile_n = is_turned ? 2 * group_rows : Width;
  int top = static_cast<int>(blockIdx.y) * tile_m, left = static_cast<int>(blockIdx.x) * tile_n;
  int matrix = static_cast<int>(blockIdx.z);
  int a_bytes = tile_m * line_bytes, both_bytes = a_bytes + tile_n * line_bytes;

  KERF_DEVICE void load_a(unsigned to, int k, Barrier arrival) const {
    const int half = static_cast<int>(blockIdx.x) & (p.cluster - 1);
    const auto teams = static_cast<std::uint16_t>(p.cluster == 1 ? 0 : 3);
    const int own = matrix * p.is_a_batched;
    if constexpr (form == Form::a_across_k) {
      const int line = half * line_elements / 2;
      KERF_KEEP_ROLLED
      for (int row = 0; row < tile_m; row += group_rows)
        load_box(to + (row + line) * line_bytes, p.a_map, {top + row, k + line, own}, arrival,
                 teams);
    } else {
      const int line = half * (tile_m / 2);
      load_box(to + line * line_bytes, p.a_map, {k, top + line, own}, arrival, teams);
    }
  }

  /// Teams that start at different k do not all wait for the same lines of B.
  KERF_DEVICE int first_step() const {
    return static_cast<int>(blockIdx.y & (p.stagger - 1)) * p.steps >> 3;
  }

  /// More lines cost more than they gain, and sooner in a tall tile.
  KERF_DEVICE void ask_for_first_lines() const {
    const int first = first_step() * depth, end = p.steps * depth;
    if (tile_m <= 48) return take_head_start<4>(p.head, p.groups, top, tile_m, first, end);
    take_head_start<2>(p.head, p.groups, top, tile_m, first, end);
  }

  KERF_DEVICE void produce() const {
    const int start = first_step();
    ring.fill(p.steps, depth * both_bytes, [&](int turn, int stage) {
      const int step = turn + start - (turn + start < p.steps ? 0 : p.steps);
      KERF_UNROLL
      for (int line = 0; line < depth; ++line) {
        const unsigned to = panels + (stage * depth + line) * both_bytes;
        const int k = (step * depth + line) * line_elements;
        load_a(to, k, ring.full(stage));
        load_box(to + a_bytes, p.b_map, {k, left, matrix * p.is_b_batched}, ring.full(stage), 0);
      }
    });
  }

  /// A group may read past the tile's rows of A. Those sums are never written.
  KERF_DEVICE void accumulate(Sums& sums, int group) const {
    const int own = group * group_rows * line_bytes;
    Stage next;
    accumulate_through(ring, next, p.steps, sums, [&](int stage) {
      KERF_UNROLL
      for (int line = 0; line < depth; ++line) {
        const unsigned a = panels + (stage * depth + line) * both_bytes;
        const unsigned b = a + a_bytes;
        start_line<T, form != Form::a_across_k, true>(sums, (is_turned ? b : a) + own,
                                                      is_turned ? a : b, true);
      }
    });
  }

  KERF_DEVICE void consume(int group) const {
    TilePlace corner{top, left, matrix};
    (is_turned ? corner.column : corner.row) += group * group_rows;
    const Out outlet(p.c, corner, top + tile_m, panels + group * Out::columns * Out::pitch);
    Sums sums;
    accumulate(sums, group);
    asm volatile("bar.sync 3, %0;" ::"r"(p.groups * group_threads) : "memory");
    outlet.stage(sums);
    sync_group(group);
    outlet.write();
  }

  KERF_DEVICE void run() const {
    if (threadIdx.x == group_threads) {
      prefetch_map(p.a_map);
      prefetch_map(p.b_map);
    }
    if (form != Form::a_across_k && threadIdx.x >= group_threads) ask_for_first_lines();
    ring.start(4 * p.groups);
    const int group = uniform(static_cast<int>(threadIdx.x / group_threads)) - 1;
    if (group < 0) return produce();
    consume(group);
  }
};

template <class T, Form form, int Width>
__global__ void __launch_bounds__(3 * group_threads, 1)
    multiply(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(1024) char shared[];
  // Without `uniform`, the compiler asks for this address again in every step.
  const auto barriers =
      static_cast<unsigned>(uniform(static_cast<int>(__cvta_generic_to_shared(shared))));
  Team<T, form, Width>{arguments, {barriers, arguments.stages, arguments.cluster}}.run();
}

template <class T, Form form, int... Width>
void add_widths(std::vector<Kernel>& all) {
  (all.push_back({reinterpret_cast<const void*>(&multiply<T, form, Width>), form, Width}), ...);
}

template <class T>
std::vector<Kernel> compile() {
  std::vector<Kernel> all;
  add_widths<T, Form::a_across_k, 16, 32, 48, 64, 96, 128>(all);
  add_widths<T, Form::a_along_k, 16, 32, 48, 64, 96, 128>(all);
  add_widths<T, Form::turned, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256>(all);
  return all;
}

}  // namespace

const std::vector<Kernel>& kernels(Scalar type) {
  static const std::vector<Kernel> halves = compile<f16>(), brains = compile<bf16>();
  return type == Scalar::f16 ? halves : brains;
}

}  // namespace kerf::gemm::wgmma::single
