// For skewed rows. Merging the rows' ends with the entries gives one path (Merrill and Garland,
// 2016), and each team takes an equal stretch of it: it multiplies its entries into scratch,
// whatever rows they are in, and then adds them up by row. The values stay the caller's.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/bounds.hpp"
#include "kernels/sparse/portable/carries.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

struct alignas(16) Stretch {
  Index entry;
  int row;
  int base;  ///< What its 16-bit columns count from; negative if it reads the caller's.
};

/// A stretch is `step` long, but starts up to `slack` earlier if that spares cutting a row.
struct Path {
  Csr a;
  int step, slack;
  Index count;
  Stretch* stretches;  ///< One more than `count`.
  std::uint16_t* narrow_columns;
};

/// Returns how many stretches start within a row.
Index lay_path(const Path& path, const Queue& queue) {
  Index cuts = 0;
  Kokkos::parallel_reduce(
      "kerf::path", range(queue, path.count + 1),
      KOKKOS_LAMBDA(Index stretch, Index & sum) {
        const Index place = at_most(path.a.rows + path.a.nnz, stretch * path.step);
        const Index row =
            count_while(path.a.rows, [&](Index r) { return path.a.offsets[r + 1] + r < place; });
        const bool is_cut = place - row - path.a.offsets[row] > path.slack;
        path.stretches[stretch] = {is_cut ? place - row : path.a.offsets[row],
                                   static_cast<int>(row), -1};
        sum += is_cut;
      },
      cuts);
  return cuts;
}

struct NarrowColumns {
  Path path;

  KERF_INLINE void operator()(const Group& group, Index stretch) const {
    const Index first = path.stretches[stretch].entry;
    const Index end = path.stretches[stretch + 1].entry;
    const Bounds bounds = group.reduce(
        [&](int lane) {
          Bounds part;
          for (Index at = first + lane; at < end; at += most_lanes) part.add(path.a.columns[at]);
          return part;
        },
        Bounds::Join{});
    if (!bounds.fits_16_bits()) return;
    group.each_lane([&](int lane) {
      for (Index at = first + lane; at < end; at += most_lanes) {
        path.narrow_columns[at] = static_cast<std::uint16_t>(path.a.columns[at] - bounds.least);
      }
    });
    if (group.is_leader()) path.stretches[stretch].base = bounds.least;
  }
};

template <class T, int Depth>
struct MergeKernel {
  RowProduct<T, 1, 1> product;
  const Stretch* stretches;
  const std::uint16_t* narrow_columns;
  T* carries;        ///< Each stretch's part of the row that it leaves open.
  int count, ahead;  ///< A team prefetches for the one that many stretches later, if any.

  /// A row longer than this for each of its lanes is put off, and then gets the most lanes.
  static constexpr int long_run = 32;

  static constexpr int threads = 128;
  static constexpr int items = Depth * threads;
  static constexpr int scratch_bytes = items * sizeof(T) + 2 * (items + 2) + 2 * items / long_run;

  template <class Column>
  KERF_INLINE void multiply(const Stretch& here, int entries, const Column* columns, unsigned base,
                            T* products, int thread) const {
    const T* values = static_cast<const T*>(product.a.values) + here.entry + thread;
    columns += here.entry + thread;
    Term<T> terms[Depth] = {};
    T factors[Depth];
    KERF_UNROLL
    for (int j = 0; j < Depth; ++j) {
      if (thread + j * threads >= entries) continue;
      terms[j] = {load_once(values + j * threads),
                  static_cast<unsigned>(load_once(columns + j * threads))};
    }
    KERF_UNROLL
    for (int j = 0; j < Depth; ++j) factors[j] = product.x[base + terms[j].column];
    KERF_UNROLL
    for (int j = 0; j < Depth; ++j) products[thread + j * threads] = terms[j].value * factors[j];
  }

  /// A team reads memory only in its first phase, so it needs that phase's waits to be short.
  KERF_INLINE void look_ahead(int stretch, int thread) const {
    if (ahead == 0 || stretch >= count - 2 * ahead) return;
    const Stretch later = stretches[stretch + ahead];
    const auto fetch = [&](const auto* array, Index first, Index end) {
      constexpr int per_line = 128 / sizeof(*array);
      const Index at = first + thread * per_line;
      if (at < end) prefetch(array + at);
    };
    const Stretch after = stretches[stretch + ahead + 1];
    fetch(static_cast<const T*>(product.a.values), later.entry, after.entry);
    if (later.base >= 0) fetch(narrow_columns, later.entry, after.entry);
    if (later.base < 0) fetch(product.a.columns, later.entry, after.entry);
    const Index words = product.a.offsets.is_wide ? 2 : 1;
    fetch(static_cast<const int*>(product.a.offsets.data), later.row * words, after.row * words);
    if (thread == 0) prefetch(stretches + stretch + 2 * ahead);
  }

  KERF_INLINE void operator()(const Team& team) const {
    const Stretch here = stretches[team.index()];
    const Stretch next = stretches[team.index() + 1];
    const auto entries = static_cast<int>(next.entry - here.entry);
    const int open_row = next.row - here.row;
    constexpr int slots = Depth * threads / long_run;
    T* const products = team.scratch<T>();
    auto* const starts = reinterpret_cast<short*>(products + Depth * threads);
    short* const put_off = starts + Depth * threads + 2;

    team.each_thread([&](int thread) {
      const auto offset_of = [&](int row) {
        return product.a.offsets[here.row + at_most(open_row, row)];
      };
      // Asked for early, so that its wait overlaps the entries'.
      Index offset = offset_of(thread);
      if (here.base >= 0) {
        multiply(here, entries, narrow_columns, here.base, products, thread);
      } else {
        multiply(here, entries, product.a.columns, 0, products, thread);
      }
      for (int row = thread; row <= open_row; row += threads) {
        if (row != thread) offset = offset_of(row);
        starts[row] = static_cast<short>(row == 0 ? 0 : offset - here.entry);
      }
      if (thread == 0) starts[open_row + 1] = static_cast<short>(entries);
      if (thread < slots) put_off[thread] = -1;
      look_ahead(team.index(), thread);
    });
    team.barrier();

    const auto add_up = [&](const Group& group, int row) {
      const T sum = group.sum([&](int lane) {
        T part{};
        const int end = starts[row + 1];
        KERF_KEEP_ROLLED
        for (int at = starts[row] + lane; at < end; at += group.lanes()) {
          part = part + products[at];
        }
        return part;
      });
      if (!group.is_leader()) return;
      if (row < open_row) return product.write(here.row + row, 0, {{sum}});
      carries[team.index()] = sum;
    };
    int lanes = 1;
    int groups = threads;
    for (; built_for_gpu && lanes < most_lanes && groups > 2 * open_row; lanes *= 2) groups /= 2;
    each_group(team, lanes, [&](const Group& group, int first) {
      for (int row = first; row <= open_row; row += groups) {
        if (starts[row + 1] - starts[row] <= long_run * lanes) {
          add_up(group, row);
        } else if (group.is_leader()) {
          put_off[starts[row] / long_run] = static_cast<short>(row);
        }
      }
    });
    team.barrier();
    each_group(team, most_lanes, [&](const Group& group, int first) {
      for (int slot = first; slot < slots; slot += threads / most_lanes) {
        if (put_off[slot] >= 0) add_up(group, put_off[slot]);
      }
    });
  }
};

template <class T, int Depth>
Plan plan(const Problem& problem, const Config& config, const Queue& queue) {
  using Kernel = MergeKernel<T, Depth>;
  constexpr int threads = Kernel::threads;
  const int slack = at_most(Depth * threads / 8, problem.survey.longest_row);
  const int step = Depth * threads - slack;
  const Index count = ceil_div(problem.a.rows + problem.a.nnz, step);
  const Buffer stretches(queue, (count + 1) * Index{sizeof(Stretch)});
  const Buffer carries(queue, count * Index{sizeof(T)});
  const Buffer narrow(queue, config.at("index_bits") == 16 ? 2 * problem.a.nnz : 0);
  const Path path{
      problem.a, step, slack, count, stretches.data<Stretch>(), narrow.data<std::uint16_t>()};
  const auto ahead =
      static_cast<int>(config.at("prefetch") * queue.device().model.compute_units * 32 / Depth);
  const bool has_cuts = lay_path(path, queue) > 0;
  if (narrow.bytes() > 0) launch_groups("kerf::narrow", queue, count, NarrowColumns{path});

  return {[=](const Operands& operands) {
    const auto product = RowProduct<T, 1, 1>::of(problem, operands);
    launch_teams<(Depth * sizeof(T) <= 32   ? 2048
                  : Depth * sizeof(T) <= 64 ? 1280
                                            : 1024)>(
        "kerf::merge", queue, {count, threads, Kernel::scratch_bytes},
        Kernel{product, stretches.data<Stretch>(), narrow.data<std::uint16_t>(), carries.data<T>(),
               static_cast<int>(count), ahead});
    if (!has_cuts) return;
    Kokkos::parallel_for(
        "kerf::carry", range(queue, count),
        AddCarries<T, Stretch>{product, stretches.data<Stretch>(), carries.data<T>()});
  }};
}

template <class T>
Variant variant_for() {
  static const Compiled<Plan(const Problem&, const Config&, const Queue&)> kernels{
      {{{"depth", 4}}, &plan<T, 4>}, {{{"depth", 8}}, &plan<T, 8>}};
  return {[](const Problem& problem, const Queue& queue) {
            Space space;
            space.axis(kernels.axis()).axis("index_bits", {16, 32}).axis("prefetch", {0, 1, 3});
            space.prefer([is_gpu = queue.device().is_gpu](const Config& c) {
              return is_gpu || c.at("prefetch") == 0;
            });
            return space.require("a single contiguous column", problem.is_vector());
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, queue);
          }};
}

}  // namespace

Variant merge_variant(Scalar type) {
  return visit_type(type, [](auto element) { return variant_for<decltype(element)>(); });
}

}  // namespace kerf::sparse
