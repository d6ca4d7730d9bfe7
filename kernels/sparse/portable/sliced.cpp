// Spaces and plans of the sliced variants. The three differ in which rows share their indices, and
// so in how few bytes besides the values they read.

#include <bit>

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/sliced_kernel.hpp"
#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {
namespace {

/// What a team asks the cache for before any team needs it.
enum Prefetch {
  nothing,
  later_rows,     ///< The row data of a team that starts later, and its part of X.
  later_entries,  ///< Also that team's first entries.
};

template <class T, int Width, int Depth, int Resident, Form form>
Plan plan(const Problem& problem, const Config& config, Sharing sharing, const Queue& queue) {
  using Kernel = SlicedKernel<T, Width, Depth, form>;
  const auto threads = static_cast<int>(config.at("threads"));
  const auto longest = static_cast<int>(config.at("longest"));
  const SlicedMatrix matrix(problem, sharing, static_cast<int>(config.at("window")), longest,
                            queue);
  const Buffer rows = rows_longer_than(longest, problem, queue);
  const std::int64_t blocks = ceil_div(problem.columns, Width);
  const std::int64_t units = queue.device().model.compute_units;
  const int shift = form == Form::sharing ? std::countr_zero<unsigned>(threads / slice_rows) : 0;
  // Teams that stay, each on one run of rows, find their part of X in the first-level cache.
  const std::int64_t chunks = ceil_div(matrix.slices().positions, threads >> shift);
  const auto passes = static_cast<unsigned>(
      config.at("teams_per_unit") == 0 ? 1 : ceil_div(chunks, units * config.at("teams_per_unit")));
  const std::int64_t teams = ceil_div(chunks, passes) * blocks;
  const auto prefetch = static_cast<Prefetch>(config.at("prefetch"));
  const int rows_ahead = prefetch == later_rows ? 2048 : prefetch == later_entries ? 1024 : 0;
  const auto ahead = static_cast<unsigned>(units * rows_ahead >> shift);
  const int scratch_bytes = form == Form::sharing ? threads * int{sizeof(T)} : 0;
  const auto run = [=](const Operands& operands) {
    const LongRows long_rows = LongRows::of(rows, blocks, threads);
    launch_teams<Resident>("kerf::sliced", queue, {long_rows.teams + teams, threads, scratch_bytes},
                           Kernel{Kernel::Product::of(problem, operands), long_rows,
                                  matrix.slices(), static_cast<const T*>(matrix.values()), passes,
                                  ahead, shift, prefetch == later_entries});
  };
  return {run, [matrix](const void* values) { matrix.take_values(values); }};
}

template <class T, int Width, int Depth, int Resident>
Plan plan_form(const Problem& problem, const Config& config, Sharing sharing, const Queue& queue) {
  if constexpr (Width == 1) {
    if (config.contains("shares_slices"))
      return plan<T, Width, Depth, Resident, Form::sharing>(problem, config, sharing, queue);
    if (config.at("teams_per_unit") == 0)
      return plan<T, Width, Depth, Resident, Form::once>(problem, config, sharing, queue);
  }
  return plan<T, Width, Depth, Resident, Form::passes>(problem, config, sharing, queue);
}

using Kernels = Compiled<Plan(const Problem&, const Config&, Sharing, const Queue&)>;

template <class T, int Width, int Depth, int Resident>
Kernels::Instance block() {
  return {{{"width", Width}, {"depth", Depth}, {"resident", Resident}},
          &plan_form<T, Width, Depth, Resident>};
}

template <class T>
Kernels compile() {
  if constexpr (is_complex<T>) {
    return {block<T, 1, 4, 1024>(), block<T, 4, 1, 1024>()};
  } else {
    return {block<T, 1, 4, 2048>(), block<T, 1, 4, 1536>(), block<T, 1, 8, 1280>(),
            block<T, 1, 8, 1024>(), block<T, 1, 12, 768>(), block<T, 4, 3, 1024>(),
            block<T, 8, 1, 1024>()};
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
              {{"threads", 1024}, {"teams_per_unit", 2}},
              {{"threads", 64}, {"teams_per_unit", 0}, {"shares_slices", 1}},
              {{"threads", most_sharing_threads}, {"teams_per_unit", 0}, {"shares_slices", 1}}});
  space.axis("prefetch", {nothing, later_rows, later_entries});
  require_row_products(space, problem);
  space.require("teams that the kernel was compiled for", [](const Config& c) {
    return c.at("threads") <= 512 || c.at("resident") == 1024 ||
           (c.at("resident") == 2048 && most_resident_threads != 1536);
  });
  space.require("a vector to prefetch",
                [=](const Config& c) { return c.at("prefetch") == 0 || problem.is_vector(); });
  space.require("a vector, for warps to share a slice", [=](const Config& c) {
    return !c.contains("shares_slices") || problem.is_vector();
  });
  // Each warp of a shared slice should have two quads of a row.
  space.prefer([=](const Config& c) {
    return !c.contains("shares_slices") ||
           (device.is_gpu && c.at("threads") <= 4 * problem.mean_row());
  });
  const bool is_large = device.is_gpu && problem.a.rows > 2048 * device.model.compute_units;
  space.prefer([=](const Config& c) {
    if (c.at("prefetch") == nothing) return true;
    if (!device.is_gpu) return false;
    if (c.contains("shares_slices")) return c.at("prefetch") == later_rows;
    return is_large && problem.mean_row() <= 32 && c.at("teams_per_unit") == 0;
  });
  // Where neighbouring entries already share cache lines, staying gains nothing.
  space.prefer([=](const Config& c) {
    return c.at("teams_per_unit") == 0 || (is_large && 5 * problem.survey.near < 4 * problem.a.nnz);
  });
  // Deep loads idle on short rows.
  space.prefer([=](const Config& c) {
    return !device.is_gpu || c.at("width") > 1 || c.at("depth") <= 1.5 * problem.mean_row() + 3;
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
