// Products from a WindowedMatrix, for irregular rows and scattered columns. A team stages its part
// of X once, in the order of the addresses, while all its entries are on their way. No read of
// memory then waits for an entry, and every thread has the same work whatever the rows' lengths.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/carries.hpp"
#include "kernels/sparse/portable/hints.hpp"
#include "kernels/sparse/portable/windows.hpp"

namespace kerf::sparse {
namespace {

/// A thread copies up to `Early` packs of X without knowing its window.
template <class T, int Depth, int Early>
struct WindowKernel {
  static constexpr int threads = window_entries / Depth;
  static constexpr int width = pack_width<T>;

  RowProduct<T, 1, 1> product;
  Windows format;
  const Pack<T>* values;
  T* carries;
  int early_packs;  ///< None if X is not aligned.
  int ahead;        ///< A team prefetches for the one that many windows later, if any.

  struct Registers {
    Pack<T> values[Depth / width];
    Codes<Depth> codes;

    KERF_INLINE T& operator[](int entry) { return values[entry / width][entry % width]; }
  };

  /// All the room is filled, so no thread waits to learn whether it has entries.
  KERF_INLINE void load(Registers& own, std::int64_t index, int thread) const {
    KERF_UNROLL
    for (int i = 0; i < Depth / 8; ++i)
      own.codes.packs[i] = load_once(format.codes_of(index) + thread + i * threads);
    const Pack<T>* const first = values + index * (window_entries / width) + thread;
    KERF_UNROLL
    for (int i = 0; i < Depth / width; ++i) own.values[i] = load_once(first + i * threads);
  }

  KERF_INLINE void stage_other_sectors(const Key* keys, int count, T* slots, int thread) const {
    KERF_KEEP_ROLLED
    for (int pack = early_packs + thread; pack < 2 * count; pack += threads) {
      const auto column = static_cast<unsigned>(keys[pack >> 1] + (pack & 1) * width);
      start_copy(slots + place_of_pack(pack) * width, product.x + column, width);
    }
  }

  KERF_INLINE void stage_columns(const Key* keys, int count, T* slots, int thread) const {
    constexpr int at_once = 4;
    KERF_KEEP_ROLLED
    for (int first = thread; first < count; first += at_once * threads) {
      const Key* const own = keys + first;
      unsigned columns[at_once];
      KERF_UNROLL
      for (int i = 0; i < at_once; ++i)
        columns[i] = first + i * threads < count ? ~own[i * threads] : 0;
      KERF_UNROLL
      for (int i = 0; i < at_once; ++i) {
        if (first + i * threads < count)
          start_copy(slots + place_of_slot(first + i * threads, width), product.x + columns[i], 1);
      }
    }
  }

  /// Each read of memory that depends on another costs a wait, so the likely ones are guessed.
  KERF_INLINE Window fetch(Registers& own, std::int64_t index, T* slots, unsigned thread) const {
    const Key* const keys = format.keys_of(index);
    Key early[Early];
    KERF_UNROLL
    for (int i = 0; i < Early; ++i)
      early[i] = static_cast<int>(thread) + i * threads < early_packs
                     ? keys[thread / 2 + i * threads / 2]
                     : -1;
    load(own, index, thread);
    keep_loads_in_order();
    KERF_UNROLL
    for (int i = 0; i < Early; ++i) {
      if (early[i] >= 0)
        start_aligned_copy(slots + (place_of_pack(thread) + i * threads) * width,
                           product.x + thread % 2 * width + static_cast<unsigned>(early[i]));
    }
    keep_loads_in_order();
    const auto window =
        bit_cast<Window>(load_aligned<4>(reinterpret_cast<const int*>(format.windows + index)));
    if (window.has_sectors) {
      stage_other_sectors(keys, window.keys, slots, thread);
    } else {
      stage_columns(keys, window.keys, slots, thread);
    }
    return window;
  }

  KERF_INLINE void look_ahead(std::int64_t index, int thread) const {
    const std::int64_t later = index + ahead;
    if (ahead == 0 || thread != threads - 1 || later >= format.count) return;
    prefetch_bytes(values + later * (window_entries / width), window_entries * sizeof(T));
    prefetch_bytes(format.codes_of(later), window_entries * 2);
    if (early_packs > 0) prefetch_bytes(format.keys_of(later), early_packs / 2 * sizeof(Key));
  }

  /// Leaves the sum of each row that ends here, less the earlier threads' parts of the first.
  KERF_INLINE static T add_up(Registers& own, T* rows) {
    T* row = rows + own.codes.row();
    T sum{};
    KERF_UNROLL
    for (int j = 0; j < Depth; ++j) {
      sum = sum + own[j];
      if ((own.codes.at(j) & Codes<Depth>::end_of_row) == 0) continue;
      *row++ = sum;
      sum = T{};
    }
    return sum;
  }

  KERF_INLINE static void add_earlier_parts(const Codes<Depth>& codes, const T* parts, T* rows) {
    unsigned ends = 0;
    KERF_UNROLL
    for (int j = 0; j < Depth; ++j) ends |= codes.at(j) & Codes<Depth>::end_of_row;
    if (ends == 0) return;
    T sum{};
    for (int earlier = -codes.threads_before(); earlier < 0; ++earlier) sum = sum + parts[earlier];
    rows[codes.row()] = rows[codes.row()] + sum;
  }

  KERF_INLINE void operator()(const Team& team) const {
    const std::int64_t index = team.index();
    Window window{};
    T* const parts = team.scratch<T>();  // Each thread's of the row that it leaves open.
    T* const slots = parts + threads;    // First of X, and then the rows' sums.
    PerThread<Registers, threads> registers;

    team.each_thread([&](int thread) {
      window = fetch(registers[thread], index, slots, thread);
      if (thread == 0) slots[0] = T{};
      look_ahead(index, thread);
      finish_copies();
    });
    team.barrier();
    team.each_thread([&](int thread) {
      Registers& own = registers[thread];
      KERF_UNROLL
      for (int j = 0; j < Depth; ++j)
        own[j] = own[j] * slots[own.codes.at(j) & Codes<Depth>::slot_mask];
    });
    team.barrier();
    team.each_thread([&](int thread) { parts[thread] = add_up(registers[thread], slots); });
    team.barrier();
    team.each_thread(
        [&](int thread) { add_earlier_parts(registers[thread].codes, parts + thread, slots); });
    team.barrier();
    team.each_thread([&](int thread) {
      KERF_KEEP_ROLLED
      for (int row = thread; row < window.rows; row += threads)
        product.write(window.row + row, 0, {{slots[row]}});
      if (thread == 0 && carries != nullptr)
        carries[index] = window.leaves_row_open ? slots[window.rows] : T{};
    });
    end_thread();
  }
};

template <class T, int Depth, int Resident>
Plan plan_windows(const Problem& problem, const Config& config, const Queue& queue) {
  constexpr int threads = window_entries / Depth;
  const WindowedMatrix matrix(problem, Depth, queue);
  const Windows format = matrix.windows();
  const Buffer carries(queue, matrix.cuts_rows() ? format.count * std::int64_t{sizeof(T)} : 0);
  const int scratch_bytes = (threads + matrix.scratch_elements()) * int{sizeof(T)};
  const auto ahead = static_cast<int>(config.at("prefetch")) * queue.device().model.compute_units;
  const auto run = [=](const Operands& operands) {
    const auto product = RowProduct<T, 1, 1>::of(problem, operands);
    const int packs = is_pack_aligned<pack_width<T>>(product.x) ? 2 * matrix.likely_sectors() : 0;
    const auto launch = [&](auto early) {
      launch_teams<Resident>("kerf::windowed", queue, {format.count, threads, scratch_bytes},
                             WindowKernel<T, Depth, decltype(early)::value>{
                                 product, format, static_cast<const Pack<T>*>(matrix.values()),
                                 carries.data<T>(), packs, ahead});
    };
    if (packs <= 256) launch(std::integral_constant<int, 256 / threads>{});
    if (packs > 256) launch(std::integral_constant<int, 2 * most_likely_sectors / threads>{});
    if (!matrix.cuts_rows()) return;
    Kokkos::parallel_for("kerf::carry", range(queue, format.count),
                         AddCarries<T, Window>{product, format.windows, carries.data<T>()});
  };
  return {run, [matrix](const void* values) { matrix.take_values(values); }};
}

using WindowKernels = Compiled<Plan(const Problem&, const Config&, const Queue&)>;

template <class T, int Depth, int Resident>
WindowKernels::Instance window_kernel() {
  return {{{"depth", Depth}, {"resident", Resident}}, &plan_windows<T, Depth, Resident>};
}

template <class T>
WindowKernels compile_window_kernels() {
  if constexpr (is_complex<T>) {
    return {window_kernel<T, 8, 1024>()};
  } else {
    return {window_kernel<T, 8, 1536>(), window_kernel<T, 8, 1280>(), window_kernel<T, 16, 1024>()};
  }
}

template <class T>
Variant windowed_variant_for() {
  static const WindowKernels kernels = compile_window_kernels<T>();
  return {[](const Problem& problem, const Queue& queue) {
            Space space;
            space.axis(kernels.axis()).axis("prefetch", {0, 4});
            space.require("a single contiguous column", problem.is_vector());
            space.require(
                "more team scratch than the device has",
                (window_entries / 8 + window_slots) * int{sizeof(T)} + scratch_line_bytes <=
                    queue.device().scratch_bytes);
            // A CPU's caches already keep what a stretch of rows needs of X.
            return space.prefer(queue.device().is_gpu);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, queue);
          }};
}

}  // namespace

Variant windowed_variant(Scalar type) {
  return visit_type(type, [](auto element) { return windowed_variant_for<decltype(element)>(); });
}

}  // namespace kerf::sparse
