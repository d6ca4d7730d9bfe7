// The mma.sync tiles of f32 and f64 on Hopper, fed by its copy engine. The multiplying warps then
// neither copy nor wait for each other, and the ring stays full from one tile to the next.

#include "kernels/gemm/cuda/mma_tile.hpp"
#include "kernels/gemm/cuda/ring.hpp"

namespace kerf::gemm::mma {
namespace {

using namespace hopper;

/// A box is a panel with its padding, which the engine fills with elements that nothing reads.
template <class Tile>
KERF_DEVICE void produce(const MappedArguments& p, const Ring& ring, unsigned panels) {
  const int stage_bytes = p.a.bytes + p.b.bytes;
  ring.fill(p.schedule, blockIdx.x, 4, 1, stage_bytes,
            [&](const TilePlace& place, int step, int /*plane*/, int stage) {
              const auto load = [&](const CUtensorMap& map, const Panels& input, int outer,
                                    int to) {
                const int k = step * Tile::k;
                const int matrix = input.stride != 0 ? place.matrix : 0;
                load_box(panels + stage * stage_bytes + to, map,
                         input.is_k_contiguous ? int3{k, outer, matrix} : int3{outer, k, matrix},
                         ring.full(stage), 0);
              };
              load(p.a_map, p.a, place.row * Tile::m, 0);
              load(p.b_map, p.b, place.column * Tile::n, p.a.bytes);
            });
}

/// Zero, but only once every read of the step has been answered. An arrival could otherwise pass
/// reads that are queued behind stores, and have their stage refilled. A fence would do as well,
/// and costs a sixth of the speed.
template <int M, int N>
KERF_DEVICE int after_reads(const Fragments<double, M, N>& sums, int stages) {
  int bits = 0;
  KERF_UNROLL
  for (int i = 0; i < (M > N ? M : N); ++i) bits |= __double2loint(sums.at[i % M][i % N][0]);
  return bits & stages >> 16;
}

template <class Tile>
KERF_DEVICE void consume(const Tile& tile, const Ring& ring, char* shared) {
  const Arguments& p = tile.p;
  const int stage_bytes = p.a.bytes + p.b.bytes;
  Stage next;
  Pieces pieces(p.schedule, blockIdx.x);
  for (Piece piece; pieces.next(p.schedule, piece);) {
    const TilePlace place = p.schedule.place_of(piece.tile);
    typename Tile::Sums sums;
    sums.clear();
    KERF_KEEP_ROLLED
    for (int step = piece.first; step < piece.end; ++step) {
      const int stage = ring.take(next);
      tile.multiply(sums, shared + stage * stage_bytes);
      const Barrier emptied = ring.empty(stage + after_reads(sums, p.stages));
      if (lane_index() == 0) emptied.arrive();
    }
    tile.finish(sums, piece, place, shared + p.stages * stage_bytes + ring_barrier_bytes);
  }
}

template <class Tile>
__global__ void __launch_bounds__(Tile::threads + 128, 1)
    multiply(const __grid_constant__ MappedArguments p) {
  static_assert(Tile::threads == 256);
  extern __shared__ __align__(128) char shared[];
  const auto panels = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  const Ring ring{panels + p.stages * (p.a.bytes + p.b.bytes), p.stages};
  if (threadIdx.x == 32) {
    prefetch_map(p.a_map);
    prefetch_map(p.b_map);
  }
  ring.start(Tile::warps);
  constexpr bool needs_registers = sizeof(typename Tile::Sums) > 256;
  if (uniform(threadIdx.x >= Tile::threads)) {
    if constexpr (needs_registers) give_up_registers();
    produce<Tile>(p, ring, panels);
  } else {
    if constexpr (needs_registers) take_more_registers();
    consume(Tile{p}, ring, shared);
  }
}

template <class Atom, int... Shape>
Kernel tile() {
  using Own = Tile<Atom, Shape...>;
  Kernel kernel = Own::described(&multiply<Own>, 1);
  kernel.threads += 128;
  kernel.uses_tma = true;
  return kernel;
}

/// The tile's m, n, and bytes of k; the warps along m, n and k.
template <class Atom>
std::vector<Kernel> all_tiles() {
  return {tile<Atom, 128, 128, 128, 2, 4, 1>(), tile<Atom, 128, 64, 256, 4, 2, 1>(),
          tile<Atom, 128, 32, 256, 4, 1, 2>(),  tile<Atom, 128, 16, 256, 4, 1, 2>(),
          tile<Atom, 64, 64, 256, 2, 2, 2>(),   tile<Atom, 64, 32, 256, 2, 1, 4>(),
          tile<Atom, 64, 16, 256, 2, 1, 4>(),   tile<Atom, 32, 32, 512, 1, 1, 8>()};
}

}  // namespace

std::vector<Kernel> tma_kernels(Scalar type) {
  if (size_of(type) == 2) return {};
  return type == Scalar::f32 ? all_tiles<DoubleAtom<f32>>() : all_tiles<DoubleAtom<f64>>();
}

}  // namespace kerf::gemm::mma
