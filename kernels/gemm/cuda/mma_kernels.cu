// The kernel for Ampere and later: a ring of panels filled by cp.async, and mma.sync. With few
// columns its tiles are thin and deep, and a team's warps divide k, so A streams through once.

#include "kernels/gemm/cuda/mma_atoms.hpp"
#include "kernels/gemm/cuda/mma_kernels.hpp"

namespace kerf::gemm::mma {
namespace {

#define KERF_COPY "cp.async.cg.shared.global.L2::128B [%0], [%1], 16"

/// One thread's share of copying an input's panels, in chunks of 16 bytes.
template <int Extent, int Depth, int ElementBytes, int Threads>
class Loader {
 public:
  KERF_DEVICE Loader(const Panels& input, int matrix, int outer, int outer_left, int k,
                     int k_left) {
    const int along = static_cast<int>(threadIdx.x & (chunks_per_line(input) - 1)) * 16;
    const int line = static_cast<int>(threadIdx.x >> (__ffs(chunks_per_line(input)) - 1));
    const bool by_k = input.is_k_contiguous != 0;
    from_ = input.data + matrix * input.stride + ((by_k ? outer : k) + line) * input.ld +
            std::int64_t{by_k ? k : outer} * ElementBytes + along;
    to_ = line * input.pitch + along;
    elements_left_ = (by_k ? k_left : outer_left) - along / ElementBytes;
    lines_left_ = (by_k ? outer_left : k_left) - line;
  }

  /// What lies past an edge becomes zero.
  KERF_DEVICE void copy_next(const Panels& input, unsigned panel) {
    constexpr int chunks = Extent * Depth * ElementBytes / 16;
    constexpr int passes = ceil_div(chunks, Threads);
    const int lines = input.is_k_contiguous ? Threads / along_k : Threads / along_outer;
    const bool has_share = chunks >= Threads || threadIdx.x < chunks;
    const auto each_pass = [&](const auto& copy) {
      const char* from = from_;
      unsigned to = panel + to_;
      KERF_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        copy(to, from, pass * lines);
        from += lines * input.ld;
        to += lines * input.pitch;
      }
    };
    if (has_share && elements_left_ >= 16 / ElementBytes && (passes - 1) * lines < lines_left_) {
      each_pass([](unsigned to, const char* from, int) {
        asm volatile(KERF_COPY ";" ::"r"(to), "l"(from) : "memory");
      });
    } else if (has_share) {
      const int bytes = min(max(elements_left_, 0), 16 / ElementBytes) * ElementBytes;
      each_pass([&](unsigned to, const char* from, int line) {
        asm volatile(KERF_COPY ", %2;" ::"r"(to), "l"(from), "r"(line < lines_left_ ? bytes : 0)
                     : "memory");
      });
    }
    from_ += input.is_k_contiguous ? Depth * ElementBytes : Depth * input.ld;
    elements_left_ -= input.is_k_contiguous ? Depth : 0;
    lines_left_ -= input.is_k_contiguous ? 0 : Depth;
  }

 private:
  static constexpr int along_k = Depth * ElementBytes / 16;
  static constexpr int along_outer = Extent * ElementBytes / 16;
  static_assert(Threads % along_k == 0 && Threads % along_outer == 0);

  KERF_DEVICE static int chunks_per_line(const Panels& input) {
    return input.is_k_contiguous ? along_k : along_outer;
  }

  const char* from_;
  int to_, elements_left_, lines_left_;
};

/// The instruction takes only a constant.
template <int Most = most_stages - 2>
KERF_DEVICE void wait_until_pending(int groups) {
  if (Most == 0 || groups == Most) {
    asm volatile("cp.async.wait_group %0;" ::"n"(Most) : "memory");
  } else if constexpr (Most > 0) {
    wait_until_pending<Most - 1>(groups);
  }
}

template <class Atom, int TileM, int TileN, int DepthBytes, int WarpsM, int WarpsN, int WarpsK>
struct Tile {
  using T = typename Atom::Element;
  using Number = typename Atom::Number;
  static constexpr int m = TileM, n = TileN, k = DepthBytes / sizeof(T), warps_k = WarpsK;
  static constexpr int warps = WarpsM * WarpsN * WarpsK, threads = 32 * warps;
  static constexpr int blocks_m = TileM / WarpsM / 16, blocks_n = TileN / WarpsN / 8;
  using Sums = Fragments<Number, blocks_m, blocks_n>;
  static_assert(k / WarpsK % Atom::depth == 0);

  const Arguments& p;
  char* shared;
  int warp = static_cast<int>(threadIdx.x / 32);
  int warp_row = warp % WarpsM * blocks_m * 16;
  int warp_column = warp / WarpsM % WarpsN * blocks_n * 8;
  int warp_k = warp / (WarpsM * WarpsN);

  template <int Eights>
  KERF_DEVICE PanelView view_of(const Panels& input, const char* panel, int outer) const {
    const bool by_k = input.is_k_contiguous != 0;
    constexpr int next = sizeof(T);
    PanelView view{panel, by_k ? input.pitch : next, by_k ? next : input.pitch, by_k};
    view.start = view.at(outer, warp_k * (k / WarpsK));
    view.start = Atom::template lane_start<Eights>(view);
    return view;
  }

  KERF_DEVICE static void multiply(Sums& sums, const PanelView& a, const PanelView& b) {
    KERF_UNROLL
    for (int l = 0; l < k / WarpsK; l += Atom::depth) {
      typename Atom::template Operand<1> right[blocks_n];
      KERF_UNROLL
      for (int j = 0; j < blocks_n; ++j) right[j] = Atom::template load<1>(b, 8 * j, l);
      KERF_UNROLL
      for (int i = 0; i < blocks_m; ++i) {
        const auto left = Atom::template load<2>(a, 16 * i, l);
        KERF_UNROLL
        for (int j = 0; j < blocks_n; ++j) Atom::multiply(sums.at[i][j], left, right[j]);
      }
    }
  }

  KERF_DEVICE void accumulate(Sums& sums, const Piece& piece, const TilePlace& place) const {
    const int first = piece.first * k;
    Loader<m, k, sizeof(T), threads> a(p.a, place.matrix, place.row * m, p.c.m - place.row * m,
                                       first, p.k - first);
    Loader<n, k, sizeof(T), threads> b(p.b, place.matrix, place.column * n,
                                       p.c.n - place.column * n, first, p.k - first);
    const int stage_bytes = p.a.bytes + p.b.bytes;
    const auto after = [&](int stage) {
      return stage == (p.stages - 1) * stage_bytes ? 0 : stage + stage_bytes;
    };
    int filled = 0;
    int left_to_copy = piece.end - piece.first;
    const auto copy_next = [&] {
      if (left_to_copy-- > 0) {
        const auto panel = static_cast<unsigned>(__cvta_generic_to_shared(shared)) + filled;
        a.copy_next(p.a, panel);
        b.copy_next(p.b, panel + p.a.bytes);
      }
      asm volatile("cp.async.commit_group;" ::: "memory");
      filled = after(filled);
    };
    KERF_KEEP_ROLLED
    for (int stage = 1; stage < p.stages; ++stage) copy_next();
    sums.clear();
    KERF_KEEP_ROLLED
    for (int stage = 0; left_to_copy + p.stages > 1; stage = after(stage)) {
      wait_until_pending(p.stages - 2);
      __syncthreads();
      copy_next();
      multiply(sums, view_of<2>(p.a, shared + stage, warp_row),
               view_of<1>(p.b, shared + stage + p.a.bytes, warp_column));
    }
    __syncthreads();
  }

  template <class Part>
  KERF_DEVICE void write(Part& sums, const Piece& piece, const TilePlace& place, int row,
                         int column) const {
    const Schedule& schedule = p.schedule;
    constexpr int parts = m * n * sizeof(Number) / (32 * sizeof(Part));
    if (piece.end - piece.first < schedule.steps &&
        !sums.join(schedule, piece.tile - schedule.whole_tiles, blockIdx.x, warp, parts))
      return;
    const Patch<T> patch(p.c, place.matrix, place.row * m + row, place.column * n + column);
    patch.scale(sums);
    patch.store(sums);
  }

  /// The warps along k add up in shared memory, and each finishes its own blocks of the tile.
  KERF_DEVICE void add_warps_and_write(Sums& sums, const Piece& piece,
                                       const TilePlace& place) const {
    constexpr int across = n / 8, blocks = m / 16 * across, each = ceil_div(blocks, warps);
    using Block = typename Sums::Block;
    Block* const all = reinterpret_cast<Block*>(shared) + lane_index();
    Block* const own = all + 32 * (warp_k * blocks + warp_row / 16 * across + warp_column / 8);
    sums.each_block([&](const Block& block, int number) {
      own[32 * (number / blocks_n * across + number % blocks_n)] = block;
    });
    __syncthreads();
    const int first = warp * each;
    Fragments<Number, 1, each> total{};
    if (first < blocks) {
      KERF_UNROLL
      for (int l = 0; l < WarpsK; ++l) {
        total.add([&](int number) { return all[32 * (l * blocks + first + number)]; });
      }
    }
    __syncthreads();
    if (first < blocks) write(total, piece, place, first / across * 16, first % across * 8);
  }

  KERF_DEVICE void run() const {
    Pieces pieces(p.schedule, blockIdx.x);
    for (Piece piece; pieces.next(p.schedule, piece);) {
      const TilePlace place = p.schedule.place_of(piece.tile);
      Sums sums;
      accumulate(sums, piece, place);
      if constexpr (WarpsK == 1) {
        write(sums, piece, place, warp_row, warp_column);
      } else {
        add_warps_and_write(sums, piece, place);
      }
    }
  }
};

template <class Tile, int Teams>
__global__ void __launch_bounds__(Tile::threads, Teams)
    multiply(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(16) char shared[];
  Tile{arguments, shared}.run();
}

/// Teams on a compute unit; the tile's m, n, and bytes of k; the warps along m, n and k.
template <class Atom, int Teams, int... Shape>
Kernel tile() {
  using Own = Tile<Atom, Shape...>;
  return {reinterpret_cast<const void*>(&multiply<Own, Teams>),
          Own::m,
          Own::n,
          Own::k,
          Own::threads,
          Teams,
          sizeof(typename Own::Number),
          Own::warps_k};
}

template <class Atom>
std::vector<Kernel> square_tiles() {
  return {tile<Atom, 2, 128, 64, 128, 2, 2, 1>(), tile<Atom, 3, 64, 64, 128, 2, 2, 1>()};
}

template <class Atom>
std::vector<Kernel> all_tiles() {
  std::vector<Kernel> tiles = square_tiles<Atom>();
  if constexpr (sizeof(typename Atom::Number) == 4) {
    tiles.push_back(tile<Atom, 2, 128, 128, 64, 2, 2, 1>());
  } else {
    tiles.push_back(tile<Atom, 1, 128, 128, 128, 2, 4, 1>());
  }
  tiles.insert(tiles.end(),
               {tile<Atom, 2, 16, 8, 512, 1, 1, 8>(), tile<Atom, 2, 16, 16, 512, 1, 1, 8>(),
                tile<Atom, 2, 32, 8, 512, 1, 1, 8>(), tile<Atom, 2, 32, 16, 512, 1, 1, 8>(),
                tile<Atom, 2, 32, 32, 512, 1, 1, 8>(), tile<Atom, 2, 64, 8, 256, 2, 1, 4>(),
                tile<Atom, 2, 64, 16, 256, 2, 1, 4>(), tile<Atom, 2, 64, 32, 256, 2, 1, 4>(),
                tile<Atom, 2, 32, 64, 256, 1, 2, 4>()});
  return tiles;
}

}  // namespace

std::vector<Kernel> kernels(Scalar type, Accuracy accuracy) {
  if (accuracy == Accuracy::tf32) return square_tiles<Tf32Atom>();
  if (accuracy == Accuracy::split) return square_tiles<SplitAtom>();
  if (type == Scalar::f16) return all_tiles<HalfAtom<f16>>();
  if (type == Scalar::bf16) return all_tiles<HalfAtom<bf16>>();
  return type == Scalar::f32 ? all_tiles<DoubleAtom<f32>>() : all_tiles<DoubleAtom<f64>>();
}

}  // namespace kerf::gemm::mma
