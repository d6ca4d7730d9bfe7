// For few columns, where the time is that of reading A once. A team has one thin tile, its warps
// take turns along k, and operands go from memory straight into the tensor cores' registers. With
// no ring to set up or drain, it starts and ends about 2 us sooner than a tiled kernel.

#include "kernels/gemm/cuda/mma_atoms.hpp"
#include "kernels/gemm/cuda/thin_kernels.hpp"

namespace kerf::gemm::thin {
namespace {

/// Past the first-level cache, which is left to B. The rest of the line comes as far as the second.
template <class Word, int Count>
KERF_DEVICE Pack<Word, Count> load_streaming(const void* from) {
#define KERF_STREAM "ld.global.nc.L1::no_allocate.L2::128B"
  Pack<unsigned, sizeof(Word) * Count / 4> bits;
  if constexpr (sizeof(bits) == 16) {
    asm volatile(KERF_STREAM ".v4.u32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(bits[0]), "=r"(bits[1]), "=r"(bits[2]), "=r"(bits[3])
                 : "l"(from));
  } else if constexpr (sizeof(bits) == 8) {
    asm volatile(KERF_STREAM ".v2.u32 {%0,%1}, [%2];" : "=r"(bits[0]), "=r"(bits[1]) : "l"(from));
  } else {
    asm volatile(KERF_STREAM ".u32 %0, [%1];" : "=r"(bits[0]) : "l"(from));
  }
  return bit_cast<Pack<Word, Count>>(bits);
}

/// What one register of an operand is made from: an element, or two of 16 bits along k.
template <class T>
using Word = std::conditional_t<sizeof(T) == 2, unsigned, T>;

// A sum does not care in which order it meets k, nor a tile which lane has which row. So lane
// 4g + t takes whatever is contiguous: 16 bytes' worth of k, of `Rows` rows of op(A).

template <class T, int Rows>
struct RowsAlongK {
  Pack<Word<T>> packs[Rows];

  KERF_DEVICE static int row_of(int g, int own) { return 8 * own + g; }

  KERF_DEVICE void load(const T* a, std::int64_t ld, int top, int m, int k, bool exists) {
    KERF_UNROLL
    for (int own = 0; own < Rows; ++own) {
      const int row = top + row_of(lane_index() / 4, own);
      packs[own] = {};
      if (exists && row < m)
        packs[own] = load_streaming<Word<T>, pack_width<Word<T>>>(a + row * ld + k);
    }
  }

  KERF_DEVICE Word<T> at(int own, int word) const { return packs[own][word]; }
};

template <class T, int Rows>
struct RowsAcrossK {
  static constexpr int words = Rows * sizeof(T) / sizeof(Word<T>);

  Pack<Word<T>, words> packs[pack_width<T>];

  KERF_DEVICE static int row_of(int g, int own) { return Rows * g + own; }

  KERF_DEVICE void load(const T* a, std::int64_t ld, int top, int m, int k, bool exists) {
    const int row = top + row_of(lane_index() / 4, 0);
    const T* from = a + k * ld + row;
    KERF_UNROLL
    for (int l = 0; l < pack_width<T>; ++l, from += ld) {
      packs[l] = {};
      if (exists && row < m) packs[l] = load_streaming<Word<T>, words>(from);
    }
  }

  KERF_DEVICE Word<T> at(int own, int word) const {
    if constexpr (sizeof(T) == 2) {
      return __byte_perm(packs[2 * word][own / 2], packs[2 * word + 1][own / 2],
                         own % 2 == 0 ? 0x5410 : 0x7632);
    } else {
      return packs[word][own];
    }
  }
};

template <class Atom, template <class, int> class RowsOfA, int TileM, int TileN, int Depth>
struct Team {
  using T = typename Atom::Element;
  using Number = typename Atom::Number;
  using Sums = Fragments<Number, TileM / 16, TileN / 8>;
  using Left = RowsOfA<T, TileM / 8>;
  using Right = Pack<Word<T>>;
  static constexpr int stretch = 4 * pack_width<T>;

  const Arguments& p;
  int top = static_cast<int>(blockIdx.x * TileM);
  int first_column = static_cast<int>(blockIdx.y * TileN);
  int warp = static_cast<int>(threadIdx.x / 32), warps = static_cast<int>(blockDim.x / 32);

  KERF_DEVICE static void multiply(Sums& sums, const Left& a, const Right (&b)[TileN / 8]) {
    KERF_UNROLL
    for (int w = 0; w < pack_width<Word<T>>; w += 2) {
      sums.each_block([&](typename Sums::Block& block, int number) {
        const int i = number / (TileN / 8) * 2;
        const Right& right = b[number % (TileN / 8)];
        Atom::multiply(block,
                       typename Atom::template Operand<2>{
                           {a.at(i, w), a.at(i + 1, w), a.at(i, w + 1), a.at(i + 1, w + 1)}},
                       typename Atom::template Operand<1>{{right[w], right[w + 1]}});
      });
    }
  }

  KERF_DEVICE void accumulate(Sums& sums) const {
    const int column = first_column + lane_index() / 4;
    const T* const a = static_cast<const T*>(p.a.data) + blockIdx.z * p.a.stride;
    const T* const b = static_cast<const T*>(p.b.data) + blockIdx.z * p.b.stride + column * p.b.ld;
    KERF_KEEP_ROLLED
    for (int first = warp * Depth * stretch; first < p.k; first += warps * Depth * stretch) {
      Left left[Depth];
      Right right[Depth][TileN / 8];
      KERF_UNROLL
      for (int step = 0; step < Depth; ++step) {
        const int k = first + step * stretch + lane_index() % 4 * pack_width<T>;
        left[step].load(a, p.a.ld, top, p.c.m, k, k < p.k);
        KERF_UNROLL
        for (int j = 0; j < TileN / 8; ++j) {
          right[step][j] = {};
          if (k < p.k && column + 8 * j < p.c.n)
            right[step][j] =
                bit_cast<Right>(__ldg(reinterpret_cast<const uint4*>(b + 8 * j * p.b.ld + k)));
        }
      }
      // Or the compiler puts loads off to save registers, and each waits for the one before.
      __syncwarp();
      KERF_UNROLL
      for (int step = 0; step < Depth; ++step) multiply(sums, left[step], right[step]);
    }
  }

  KERF_DEVICE void add_warps_and_write(Sums& sums, Number* scratch) const {
    auto* const own = reinterpret_cast<typename Sums::Block*>(scratch + warp * TileM * TileN);
    sums.each_block(
        [&](const auto& block, int number) { own[32 * number + lane_index()] = block; });
    __syncthreads();
    KERF_KEEP_ROLLED
    for (unsigned at = threadIdx.x; at < TileM * TileN; at += blockDim.x) {
      const unsigned number = at / 128, lane = at / 4 % 32;
      const int row = top + Left::row_of(lane / 4, number / (TileN / 8) * 2 + at / 2 % 2);
      const int column = first_column + number % (TileN / 8) * 8 + lane % 4 * 2 + at % 2;
      if (row >= p.c.m || column >= p.c.n) continue;
      Number sum = 0;
#pragma unroll 4
      for (int other = 0; other < warps; ++other) sum += scratch[other * TileM * TileN + at];
      T& element = static_cast<T*>(p.c.c)[blockIdx.z * p.c.stride + column * p.c.ld + row];
      sum *= static_cast<Number>(p.c.alpha);
      if (p.c.beta != 0) sum += static_cast<Number>(p.c.beta) * widen(element);
      element = rounded<T>(sum);
    }
  }
};

template <class Team>
__global__ void __launch_bounds__(most_threads, 1)
    multiply(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(32) char shared[];
  const Team team{arguments};
  typename Team::Sums sums;
  sums.clear();
  team.accumulate(sums);
  team.add_warps_and_write(sums, reinterpret_cast<typename Team::Number*>(shared));
}

template <class Atom, template <class, int> class RowsOfA, int TileM, int Depth, int... TileN>
void add_tiles(std::vector<Kernel>& all) {
  (all.push_back(
       {reinterpret_cast<const void*>(&multiply<Team<Atom, RowsOfA, TileM, TileN, Depth>>), TileM,
        TileN, Depth, TileM * TileN * int{sizeof(typename Atom::Number)}}),
   ...);
}

template <class Atom, template <class, int> class RowsOfA>
std::vector<Kernel> tiles() {
  std::vector<Kernel> all;
  add_tiles<Atom, RowsOfA, 16, 2, 8, 16, 32>(all);
  add_tiles<Atom, RowsOfA, 16, 4, 8, 16>(all);
  // No load has more than 16 bytes.
  if constexpr (sizeof(RowsOfA<typename Atom::Element, 4>::packs[0]) <= 16) {
    add_tiles<Atom, RowsOfA, 32, 1, 8, 16, 32>(all);
    add_tiles<Atom, RowsOfA, 32, 2, 8, 16>(all);
  }
  return all;
}

template <class Atom>
std::vector<Kernel> tiles(bool is_a_transposed) {
  return is_a_transposed ? tiles<Atom, RowsAlongK>() : tiles<Atom, RowsAcrossK>();
}

}  // namespace

std::vector<Kernel> kernels(Scalar type, bool is_a_transposed) {
  using mma::DoubleAtom, mma::HalfAtom;
  if (type == Scalar::f16) return tiles<HalfAtom<f16>>(is_a_transposed);
  if (type == Scalar::bf16) return tiles<HalfAtom<bf16>>(is_a_transposed);
  if (type == Scalar::f32) return tiles<DoubleAtom<f32>>(is_a_transposed);
  return tiles<DoubleAtom<f64>>(is_a_transposed);
}

}  // namespace kerf::gemm::thin
