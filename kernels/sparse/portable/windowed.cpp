// Products from a WindowedMatrix, for irregular rows and scattered columns. A team stages its part
// of X once, in the order of the addresses, while all its entries are on their way. No read of
// memory then waits for an entry, and every thread has the same work whatever the rows' lengths.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/carries.hpp"
#include "kernels/sparse/portable/windows.hpp"

namespace kerf::sparse {
namespace {

template <class T, int Depth>
struct WindowKernel {
  static constexpr int threads = window_entries / Depth;
  static constexpr int width = pack_width<T>;

  RowProduct<T, 1, 1> product;
  Windows format;
  const Pack<T>* values;
  T* carries;
  int surely_held;
  int ahead;  ///< A team prefetches for the one that many windows later, if any.

  struct Registers {
    Pack<T> values[Depth / width];
    Codes<Depth> codes;

    KERF_INLINE T& operator[](int entry) { return values[entry / width][entry % width]; }
  };

  KERF_INLINE void load(Registers& own, std::int64_t index, int thread) const {
    KERF_UNROLL
    for (int i = 0; i < Depth / 8; ++i)
      own.codes.packs[i] = load_once(format.codes_of(index) + i * threads + thread);
    KERF_UNROLL
    for (int i = 0; i < Depth / width; ++i)
      own.values[i] = load_once(values + index * (window_entries / width) + i * threads + thread);
  }

  template <class Key>
  KERF_INLINE void stage(const Window& window, const Key* keys, T* slots, int thread) const {
    constexpr int at_once = 8;
    const int count = window.keys << window.shift;
    const unsigned within = thread & ((1 << window.shift) - 1);
    KERF_KEEP_ROLLED
    for (int first = thread; first < count; first += at_once * threads) {
      unsigned held[at_once];
      KERF_UNROLL
      for (int i = 0; i < at_once; ++i)
        held[i] = first + i * threads < count ? keys[(first + i * threads) >> window.shift] : 0;
      KERF_UNROLL
      for (int i = 0; i < at_once; ++i) {
        const unsigned column = ((window.base + held[i]) << window.shift) + within;
        if (first + i * threads < count && column < static_cast<unsigned>(product.a.cols))
          start_copy(slots + place_of_slot(1 + first + i * threads, sizeof(T)), product.x + column,
                     1);
      }
    }
  }

  KERF_INLINE void look_ahead(std::int64_t index, int thread) const {
    const std::int64_t later = index + ahead;
    if (ahead == 0 || thread != threads - 1 || later >= format.count) return;
    prefetch_bytes(values + later * (window_entries / width), window_entries * sizeof(T));
    prefetch_bytes(format.codes_of(later), window_entries * 2);
    const Window window = format.windows[later];
    if (window.keys > 0)
      prefetch_bytes(format.keys_of(later),
                     round_up(window.keys * (window.has_wide_keys ? 4 : 2), 16));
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
    const Window window = format.windows[index];
    T* const parts = team.scratch<T>();  // Each thread's of the row that it leaves open.
    T* const slots = parts + threads;    // First of X, and then the rows' sums.
    PerThread<Registers, threads> registers;

    team.each_thread([&](int thread) {
      Registers& own = registers[thread];
      own = {};
      // Most threads need not wait to learn that they have entries: all the room is filled.
      if (thread * Depth < surely_held) {
        load(own, index, thread);
      } else if (thread * Depth < window.entries) {
        load(own, index, thread);
      }
      if (thread == 0) slots[0] = T{};
      const std::uint32_t* keys = format.keys_of(index);
      if (window.has_wide_keys) {
        stage(window, keys, slots, thread);
      } else {
        stage(window, reinterpret_cast<const std::uint16_t*>(keys), slots, thread);
      }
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
  }
};

template <class T, int Depth, int Resident>
Plan plan_windows(const Problem& problem, const Config& config, const Queue& queue) {
  using Kernel = WindowKernel<T, Depth>;
  const WindowedMatrix matrix(problem, Depth, queue);
  const Windows format = matrix.windows();
  const Buffer carries(queue, matrix.cuts_rows() ? format.count * std::int64_t{sizeof(T)} : 0);
  const int scratch_bytes = (Kernel::threads + matrix.scratch_elements()) * int{sizeof(T)};
  const auto ahead = static_cast<int>(config.at("prefetch")) * queue.device().model.compute_units;
  const auto run = [=](const Operands& operands) {
    const auto product = RowProduct<T, 1, 1>::of(problem, operands);
    launch_teams<Resident>("kerf::windowed", queue, {format.count, Kernel::threads, scratch_bytes},
                           Kernel{product, format, static_cast<const Pack<T>*>(matrix.values()),
                                  carries.data<T>(), matrix.surely_held(), ahead});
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
            space.require("more team scratch than the device has",
                          (window_entries / 8 + window_slots) * int{sizeof(T)} + 128 <=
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
