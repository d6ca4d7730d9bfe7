// Products from a SlicedMatrix, a thread for each row. The three variants differ in which rows
// share their indices, and so in how few bytes besides the values they read.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/row_product.hpp"
#include "kernels/sparse/portable/slices.hpp"
#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {
namespace {

/// What a team asks the cache for before any team needs it.
enum Prefetch {
  nothing,
  later_rows,     ///< The row data of a team that starts later, and its part of X.
  later_entries,  ///< Also that team's first entries.
  own_entries,    ///< Its own rows' entries, some steps on. This one is compiled in.
};

template <class T, class Product, bool PrefetchesOwn>
struct SlicedKernel {
  Product product;
  LongRows long_rows;
  Slices format;
  const T* values;
  unsigned passes, ahead;
  bool prefetches_entries;

  template <class Index>
  KERF_INLINE auto dot(const Slice& slice, int list, std::uint32_t base, const T* own, int length,
                       std::int64_t block) const {
    const Index* indices = format.indices_of<const Index>(slice) + list;
    const unsigned lists = slice.lists;
    return product.dot(block, length, [&](int j) {
      constexpr int lead = 12;
      if (PrefetchesOwn && j + lead < length) {
        prefetch(own + (j + lead) * slice_rows);
        prefetch(indices + (j + lead) * lists);
      }
      return Term<T>{load_once(own + j * slice_rows), base + indices[j * lists]};
    });
  }

  /// Short rows leave a thread too little to load at once, so its waits must be short instead.
  KERF_INLINE void look_ahead(unsigned position) const {
    const unsigned later = position + ahead;
    if (later >= format.positions - slice_rows) return;
    if (prefetches_entries) {
      const Slice* slice = format.slices + later / slice_rows;
      const unsigned at = position % slice_rows * 128;
      if (at < (slice[1].first_strip - slice->first_strip) * (slice_rows * sizeof(T))) {
        prefetch(reinterpret_cast<const char*>(values + Slices::first_value(*slice, 0)) + at);
      }
      if (at < (slice[1].first_index - slice->first_index) * 16)
        prefetch(format.indices_of<char>(*slice) + at);
    }
    if (position % 16 != 0) return;
    // Further on than the entries, since finding those reads the slices.
    prefetch(format.slices +
             at_most(format.positions - 1, std::int64_t{later} + ahead) / slice_rows);
    prefetch(format.lanes + later);
    if (format.lists != nullptr) prefetch(format.lists + later);
    if (later < product.a.cols) prefetch(product.x + later);
  }

  KERF_INLINE void compute(unsigned position, std::int64_t block) const {
    const Slice slice = format.slices[position / slice_rows];
    const Lane lane = format.lanes[position];
    const int length = lane.length;
    const int list = format.list_at(position);
    const unsigned row = position / largest_window * largest_window + lane.row;
    const std::uint32_t base = slice.base + format.anchor_of(row);
    const T* own = values + Slices::first_value(slice, position);
    if (ahead != 0) look_ahead(position);
    // No early return, which would make the loads above wait for each other.
    const int count = length == Lane::absent ? 0 : length;
    const auto sums = slice.index_bytes == 2
                          ? dot<std::uint16_t>(slice, list, base, own, count, block)
                          : dot<std::uint32_t>(slice, list, base, own, count, block);
    if (length != Lane::absent) product.write(row, block, sums);
  }

  KERF_INLINE void operator()(const Team& team) const {
    if (team.index() < long_rows.teams) return long_rows.compute(team, product);
    std::int64_t index = team.index() - long_rows.teams;
    const std::int64_t block = product.peel_block(index);
    team.each_thread([&](int thread) {
      const unsigned threads = team.threads();
      unsigned first = static_cast<unsigned>(index) * passes * threads;
      KERF_KEEP_ROLLED
      for (unsigned pass = 0; pass < passes; ++pass, first += threads) {
        // The slices rotate, or the same warps would get each window's longest rows.
        const unsigned position = first + ((thread + pass * slice_rows) & (threads - 1));
        if (position < format.positions) compute(position, block);
      }
    });
  }
};

template <class T, int Width, int Depth, int Resident, bool PrefetchesOwn>
Plan plan(const Problem& problem, const Config& config, Sharing sharing, const Queue& queue) {
  using Product = RowProduct<T, Width, built_for_gpu ? Depth : 1>;
  const auto threads = static_cast<int>(config.at("threads"));
  const auto longest = static_cast<int>(config.at("longest"));
  const SlicedMatrix matrix(problem, sharing, static_cast<int>(config.at("window")), longest,
                            queue);
  const Buffer rows = rows_longer_than(longest, problem, queue);
  const std::int64_t blocks = ceil_div(problem.columns, Width);
  const std::int64_t units = queue.device().model.compute_units;
  // Teams that stay, each on one run of rows, find their part of X in the first-level cache.
  const std::int64_t chunks = ceil_div(matrix.slices().positions, threads);
  const auto passes = static_cast<unsigned>(
      config.at("teams_per_unit") == 0 ? 1 : ceil_div(chunks, units * config.at("teams_per_unit")));
  const std::int64_t teams = ceil_div(chunks, passes) * blocks;
  const auto prefetch = static_cast<Prefetch>(config.at("prefetch"));
  const auto ahead = static_cast<unsigned>(prefetch == later_rows      ? units * 2048
                                           : prefetch == later_entries ? units * 1024
                                                                       : 0);
  const auto run = [=](const Operands& operands) {
    const LongRows long_rows = LongRows::of(rows, blocks, threads);
    launch_teams<Resident>(
        "kerf::sliced", queue, {long_rows.teams + teams, threads, 0},
        SlicedKernel<T, Product, PrefetchesOwn>{
            Product::of(problem, operands), long_rows, matrix.slices(),
            static_cast<const T*>(matrix.values()), passes, ahead, prefetch == later_entries});
  };
  return {run, [matrix](const void* values) { matrix.take_values(values); }};
}

template <class T, int Width, int Depth, int Resident>
Plan plan_either(const Problem& problem, const Config& config, Sharing sharing,
                 const Queue& queue) {
  constexpr bool can_prefetch = built_for_gpu && Width == 1 && Resident < 2048;
  const bool is_wanted = config.at("prefetch") == own_entries;
  return (is_wanted ? plan<T, Width, Depth, Resident, can_prefetch>
                    : plan<T, Width, Depth, Resident, false>)(problem, config, sharing, queue);
}

using Kernels = Compiled<Plan(const Problem&, const Config&, Sharing, const Queue&)>;

template <class T, int Width, int Depth, int Resident>
Kernels::Instance block() {
  return {{{"width", Width}, {"depth", Depth}, {"resident", Resident}},
          &plan_either<T, Width, Depth, Resident>};
}

template <class T>
Kernels compile() {
  if constexpr (is_complex<T>) {
    return {block<T, 1, 4, 1024>(), block<T, 4, 1, 1024>()};
  } else {
    return {block<T, 1, 2, 2048>(), block<T, 1, 4, 2048>(), block<T, 1, 4, 1536>(),
            block<T, 1, 8, 1024>(), block<T, 4, 3, 1024>(), block<T, 8, 1, 1024>()};
  }
}

Space space_of(const Problem& problem, const Device& device, Sharing sharing,
               const Kernels& kernels) {
  Space space;
  space.axis(kernels.axis()).axis("window", {slice_rows, largest_window});
  space.axis("longest", {16, 48, Lane::absent - 1});
  space.axis({{{"threads", 64}, {"teams_per_unit", 0}},
              {{"threads", 128}, {"teams_per_unit", 0}},
              {{"threads", 1024}, {"teams_per_unit", 1}},
              {{"threads", 1024}, {"teams_per_unit", 2}}});
  space.axis("prefetch", {nothing, later_rows, later_entries, own_entries});
  require_row_products(space, problem);
  space.require("teams that the kernel was compiled for", [](const Config& c) {
    return c.at("threads") <= 512 || c.at("resident") == 1024 ||
           (c.at("resident") == 2048 && most_resident_threads != 1536);
  });
  space.require("a vector to prefetch",
                [=](const Config& c) { return c.at("prefetch") == 0 || problem.is_vector(); });
  const bool is_large = device.is_gpu && problem.a.rows > 2048 * device.model.compute_units;
  space.prefer([=](const Config& c) {
    if (c.at("prefetch") == nothing) return true;
    if (!device.is_gpu) return false;
    if (c.at("prefetch") == own_entries)
      return c.at("resident") < 2048 && problem.survey.longest_row > 16;
    return is_large && problem.mean_row() <= 32 && c.at("teams_per_unit") == 0;
  });
  // Where neighbouring entries already share cache lines, staying gains nothing.
  space.prefer([=](const Config& c) {
    return c.at("teams_per_unit") == 0 || (is_large && 5 * problem.survey.near < 4 * problem.a.nnz);
  });
  // Deep loads idle on short rows, and shallow ones wait on long rows.
  space.prefer([=](const Config& c) {
    return !device.is_gpu || c.at("width") > 1 ||
           (c.at("depth") <= 2 * problem.mean_row() + 2 &&
            (c.at("depth") > 2 || problem.mean_row() <= 8));
  });
  // Sharing costs a byte a row, which enough rows must repay.
  const Survey& survey = problem.survey;
  space.prefer(sharing == Sharing::none ||
               8 * (sharing == Sharing::columns ? survey.repeated : survey.shifted) >=
                   problem.a.nnz);
  // A limit above every row changes nothing, and one near the mean leaves out too many.
  space.prefer([=](const Config& config) {
    const std::int64_t longest = config.at("longest");
    return longest == Lane::absent - 1 ||
           (device.is_gpu && longest < survey.longest_row && 2 * longest >= 3 * problem.mean_row());
  });
  // A CPU has no idle lanes for sorting to spare.
  space.prefer([=](const Config& config) {
    return device.is_gpu || (config.at("window") == slice_rows && config.at("threads") == 128 &&
                             config.at("resident") == 1024);
  });
  return space;
}

template <class T, Sharing sharing>
Variant variant_for() {
  static const Kernels kernels = compile<T>();
  return {[](const Problem& problem, const Queue& queue) {
            return space_of(problem, queue.device(), sharing, kernels);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, sharing, queue);
          }};
}

template <Sharing sharing>
Variant variant_for(Scalar type) {
  return visit_type(type, [](auto element) { return variant_for<decltype(element), sharing>(); });
}

}  // namespace

Variant sell_variant(Scalar type) { return variant_for<Sharing::none>(type); }
Variant blocked_variant(Scalar type) { return variant_for<Sharing::columns>(type); }
Variant diagonal_variant(Scalar type) { return variant_for<Sharing::diagonals>(type); }

}  // namespace kerf::sparse
