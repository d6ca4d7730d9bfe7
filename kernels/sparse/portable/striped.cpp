// Products from a StripedMatrix, for columns with no pattern, as in graphs. A team meets X in the
// order of its addresses, so it is the sums that scatter, and those are in scratch. Threads add
// to them in no fixed order.

#include "kernels/sparse/portable/row_product.hpp"
#include "kernels/sparse/portable/strips.hpp"

namespace kerf::sparse {
namespace {

/// Adds each part to its sum in scratch, while the team's other threads do the same.
template <class Real, int Count>
KERF_INLINE void add_concurrently(Real* (&sums)[Count], Real (&parts)[Count]) {
#if defined(__CUDA_ARCH__)
  // NVIDIA's atomic add to scratch is a loop that repeats for every conflict of banks. Taking the
  // sum out and putting it back needs none, unless another thread put one there in between.
  using Bits = std::conditional_t<sizeof(Real) == 4, unsigned, unsigned long long>;
  const auto exchange = [&](int i, Real with) {
    return bit_cast<Real>(atomicExch(reinterpret_cast<Bits*>(sums[i]), bit_cast<Bits>(with)));
  };
  KERF_UNROLL
  for (int i = 0; i < Count; ++i) parts[i] += exchange(i, 0);
  KERF_UNROLL
  for (int i = 0; i < Count; ++i) parts[i] = exchange(i, parts[i]);
  KERF_UNROLL
  for (int i = 0; i < Count; ++i) {
    if (parts[i] != 0) atomicAdd(sums[i], parts[i]);
  }
#elif defined(__HIP_DEVICE_COMPILE__)
  KERF_UNROLL
  for (int i = 0; i < Count; ++i) atomicAdd(sums[i], parts[i]);
#else
  for (int i = 0; i < Count; ++i) *sums[i] += parts[i];
#endif
}

template <class Real, int Count>
KERF_INLINE void add_concurrently(Complex<Real>* (&sums)[Count], Complex<Real> (&parts)[Count]) {
  Real* real_sums[2 * Count];
  Real real_parts[2 * Count];
  KERF_UNROLL
  for (int i = 0; i < 2 * Count; ++i) {
    real_sums[i] = i % 2 == 0 ? &sums[i / 2]->re : &sums[i / 2]->im;
    real_parts[i] = i % 2 == 0 ? parts[i / 2].re : parts[i / 2].im;
  }
  add_concurrently(real_sums, real_parts);
}

template <class T>
struct StripKernel {
  static constexpr int width = pack_width<T>;

  RowProduct<T, 1, 1> product;
  Strips format;
  const Pack<T>* values;

  struct Places {
    Pack<std::uint32_t> codes;
    int base;
  };

  struct Factors {
    Pack<T> a[lane_entries / width];
    T x[lane_entries];
  };

  [[nodiscard]] KERF_INLINE Places places_of(std::int64_t chunk, int lane) const {
    return {load_once(format.codes + chunk * most_lanes + lane), format.bases[chunk]};
  }

  [[nodiscard]] KERF_INLINE Factors factors_of(std::int64_t chunk, int lane,
                                               const Places& places) const {
    Factors factors;
    KERF_UNROLL
    for (int i = 0; i < lane_entries / width; ++i)
      factors.a[i] = load_once(values + chunk * (chunk_entries / width) + i * most_lanes + lane);
    unsigned columns[lane_entries];
    KERF_UNROLL
    for (int j = 0; j < lane_entries; ++j)
      columns[j] = places.base + (places.codes[j] >> slot_bits);
    if (places.base < 0) {
      KERF_UNROLL
      for (int j = 0; j < lane_entries; ++j) {
        const int entry = format.origins[chunk * chunk_entries + j * most_lanes + lane];
        columns[j] = entry < 0 ? 0 : product.a.columns[entry];
      }
    }
    KERF_UNROLL
    for (int j = 0; j < lane_entries; ++j) factors.x[j] = product.x[columns[j]];
    return factors;
  }

  /// While a chunk is added, the next one's factors are on their way, and the places of the third.
  KERF_INLINE void add_chunks(int chunk, int end, int step, int lane, T* slots) const {
    if (chunk >= end) return;
    Places here = places_of(chunk, lane);
    Places next = places_of(at_most(end - 1, chunk + step), lane);
    Factors factors = factors_of(chunk, lane, here);
    KERF_KEEP_ROLLED
    for (; chunk < end; chunk += step) {
      T* sums[lane_entries];
      T parts[lane_entries];
      KERF_UNROLL
      for (int j = 0; j < lane_entries; ++j) {
        sums[j] = slots + here.codes[j] % (1 << slot_bits);
        parts[j] = factors.a[j / width][j % width] * factors.x[j];
      }
      here = next;
      if (chunk + step < end) factors = factors_of(chunk + step, lane, here);
      if (chunk + 2 * step < end) next = places_of(chunk + 2 * step, lane);
      add_concurrently(sums, parts);
    }
  }

  KERF_INLINE void operator()(const Team& team) const {
    const Strip strip = format.strips[team.index()];
    const int threads = team.threads();
    T* const slots = team.scratch<T>();
    T* const spares = slots + idle_slots + strip.rows;
    team.each_thread([&](int thread) {
      for (int at = thread; at < idle_slots + strip.rows + strip.spares; at += threads)
        slots[at] = T{};
    });
    team.barrier();
    team.each_thread([&](int thread) {
      add_chunks(strip.chunk + thread / most_lanes, strip.chunk + strip.chunks,
                 threads / most_lanes, thread % most_lanes, slots);
    });
    team.barrier();
    team.each_thread([&](int thread) {
      // A row's spares are neighbours, so each thread takes a run of them and adds them up first.
      const int run = ceil_div(strip.spares, threads);
      const int end = at_most(strip.spares, (thread + 1) * run);
      const std::uint16_t* const owners = format.owners + strip.spare;
      T part[1]{};
      for (int at = thread * run; at < end; ++at) {
        part[0] = part[0] + spares[at];
        if (at + 1 < end && owners[at + 1] == owners[at]) continue;
        T* sum[1]{slots + owners[at]};
        add_concurrently(sum, part);
        part[0] = T{};
      }
    });
    team.barrier();
    team.each_thread([&](int thread) {
      for (int row = thread; row < strip.rows; row += threads)
        product.write(strip.row + row, 0, {{slots[idle_slots + row]}});
    });
  }
};

template <class T>
Plan plan_strips(const Problem& problem, const Config& config, const Queue& queue) {
  constexpr int resident = sizeof(T) == 16 ? 512 : 1024;
  const auto threads = static_cast<int>(config.at("threads"));
  // The device's figure is for teams of 256. Kokkos keeps 8 bytes for each further thread.
  const int scratch_bytes = queue.device().scratch_bytes - 8 * (threads - 256);
  const StripedMatrix matrix(problem, queue.device().model.compute_units * (resident / threads),
                             static_cast<int>(config.at("slot_work")),
                             at_most(1 << slot_bits, scratch_bytes / int{sizeof(T)}), queue);
  const auto run = [=](const Operands& operands) {
    launch_teams<resident>(
        "kerf::striped", queue, {matrix.strips().count, threads, matrix.slots() * int{sizeof(T)}},
        StripKernel<T>{RowProduct<T, 1, 1>::of(problem, operands), matrix.strips(),
                       static_cast<const Pack<T>*>(matrix.values())});
  };
  return {run, [matrix](const void* values) { matrix.take_values(values); }};
}

Space strip_space(const Problem& problem, const Queue& queue) {
  Space space;
  space.axis("threads", {256, 512}).axis("slot_work", {2, 4});
  space.require("a single contiguous column", problem.is_vector());
  space.require("fewer than 2^30 entries", problem.a.nnz < 1 << 30);
  // It moves as many bytes as CSR, so it loses where rows share their columns or diagonals.
  space.prefer(2 * std::max(problem.survey.repeated, problem.survey.shifted) < problem.a.nnz);
  // No two teams share a row.
  space.prefer(problem.survey.longest_row * queue.device().model.compute_units < problem.a.nnz);
  return space.prefer(queue.device().is_gpu);
}

}  // namespace

Variant striped_variant(Scalar type) {
  return visit_type(type, [](auto element) {
    return Variant{
        .space = strip_space, .prepare = plan_strips<decltype(element)>, .is_repeatable = false};
  });
}

}  // namespace kerf::sparse
