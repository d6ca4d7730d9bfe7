// The mma.sync tiles on Ampere and later, with a ring of panels that cp.async fills.

#include "kernels/gemm/cuda/mma_tile.hpp"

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
    from_ += Depth * (input.is_k_contiguous ? ElementBytes : input.ld);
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

template <class Tile>
KERF_DEVICE void accumulate(const Tile& tile, typename Tile::Sums& sums, const Piece& piece,
                            const TilePlace& place, char* shared) {
  constexpr int m = Tile::m, n = Tile::n, k = Tile::k, size = sizeof(typename Tile::T);
  const Arguments& p = tile.p;
  const int first = piece.first * k;
  Loader<m, k, size, Tile::threads> a(p.a, place.matrix, place.row * m, p.c.m - place.row * m,
                                      first, p.k - first);
  Loader<n, k, size, Tile::threads> b(p.b, place.matrix, place.column * n, p.c.n - place.column * n,
                                      first, p.k - first);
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
    tile.multiply(sums, shared + stage);
  }
  __syncthreads();
}

template <class Tile, int Teams>
__global__ void __launch_bounds__(Tile::threads, Teams)
    multiply(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(16) char shared[];
  const Tile tile{arguments};
  Pieces pieces(arguments.schedule, blockIdx.x);
  for (Piece piece; pieces.next(arguments.schedule, piece);) {
    const TilePlace place = arguments.schedule.place_of(piece.tile);
    typename Tile::Sums sums;
    accumulate(tile, sums, piece, place, shared);
    tile.finish(sums, piece, place, shared);
  }
}

/// Teams on a compute unit; the tile's m, n, and bytes of k; the warps along m, n and k.
template <class Atom, int Teams, int... Shape>
Kernel tile() {
  using Own = Tile<Atom, Shape...>;
  return Own::described(&multiply<Own, Teams>, Teams);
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
               {tile<Atom, 3, 16, 8, 512, 1, 1, 8>(), tile<Atom, 3, 16, 16, 512, 1, 1, 8>(),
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
