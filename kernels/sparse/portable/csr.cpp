// The caller's CSR as it is, with a tunable number of lanes for each row. `turned` first copies a
// column-major X to rows, so that an entry's factors share their cache lines.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/row_product.hpp"
#include "kernels/sparse/portable/structure.hpp"
#include "kernels/transpose/portable/copy_list.hpp"

namespace kerf::sparse {
namespace {

template <class Product>
struct CsrKernel {
  Product product;
  LongRows long_rows;
  int lanes, groups, longest;
  bool reads_by_rows;

  KERF_INLINE void operator()(const Team& team) const {
    if (team.index() < long_rows.teams) return long_rows.compute(team, product);
    each_group(team, lanes, [&](const Group& group, int index) {
      // Neighbouring groups take what is neighbouring in X: blocks of a row, or rows.
      std::int64_t row = team.index() - long_rows.teams;
      if (reads_by_rows) row = row * groups + index;
      const std::int64_t block = product.peel_block(row);
      if (!reads_by_rows) row = row * groups + index;
      if (row < product.a.rows && product.a.length_of(row) <= longest) {
        product.interleaved().compute(group, row, block);
      }
    });
  }
};

/// A row-major copy of a column-major X, with its rows on 16 bytes.
struct TurnedX {
  static constexpr double most_bytes = 0x1p31;

  std::int64_t step;
  Buffer rows;
  transpose::CopyList copy;

  static std::int64_t step_for(const Problem& p) {
    return round_up(p.columns, 16 / size_of(p.type));
  }

  TurnedX(const Problem& p, const Queue& queue)
      : step(step_for(p)),
        rows(queue, p.a.cols * step * size_of(p.type)),
        copy({{{p.a.cols, p.columns, 1}, {0, {1, p.ldx, 0}}, {0, {step, 1, 0}}}}, p.type,
             transpose::plain_tile(), queue) {}
};

template <class T, int Width, int Depth>
Plan plan(const Problem& problem, const Config& config, bool turns_x, const Queue& queue) {
  using Product = RowProduct<T, Width, built_for_gpu ? Depth : 1>;
  const auto threads = static_cast<int>(config.at("threads"));
  const auto lanes = static_cast<int>(config.at("lanes"));
  const int longest = config.at("longest") == 0 ? INT_MAX : static_cast<int>(config.at("longest"));
  const int groups = threads / lanes;
  const std::int64_t blocks = ceil_div(problem.columns, Width);
  const bool by_rows = problem.is_row_major || turns_x;
  const std::int64_t teams = by_rows ? ceil_div(problem.a.rows * blocks, groups)
                                     : ceil_div(problem.a.rows, groups) * blocks;
  const Buffer rows = rows_longer_than(longest, problem, queue);
  std::optional<TurnedX> turned;
  if (turns_x) turned.emplace(problem, queue);
  return {[=](const Operands& operands) {
    Product product = Product::of(problem, operands);
    if (turned) {
      turned->copy(operands.x, turned->rows.data());
      product.read_by_rows(turned->rows.data<T>(), turned->step);
    }
    const LongRows long_rows = LongRows::of(rows, blocks, threads);
    launch_teams<Width == 1 && sizeof(T) <= 8 ? 1536 : 1024>(
        "kerf::csr", queue, {long_rows.teams + teams, threads, 0},
        CsrKernel<Product>{product, long_rows, lanes, groups, longest, by_rows});
  }};
}

using Kernels = Compiled<Plan(const Problem&, const Config&, bool, const Queue&)>;

template <class T, int Width>
Kernels::Instance block() {
  constexpr int depth = sizeof(T) * Width <= 16 ? 4 : sizeof(T) * Width <= 32 ? 2 : 1;
  return {{{"width", Width}}, &plan<T, Width, depth>};
}

Space space_of(const Problem& problem, const Device& device, bool turns_x, const Kernels& kernels) {
  const bool by_rows = problem.is_row_major || turns_x;
  Space space;
  space.axis(kernels.axis()).axis("lanes", {1, 2, 4, 8, 16, most_lanes});
  space.axis("threads", {128, 512}).axis("longest", {0, 64, 512});
  // Any more sums would not stay in registers.
  space.prefer([=](const Config& c) { return c.at("width") * size_of(problem.type) <= 64; });
  require_row_products(space, problem);
  if (turns_x) {
    space.require("several columns, stored one by one",
                  problem.columns > 1 && !problem.is_row_major);
    space.require(
        "a copy of X within 2 GiB",
        static_cast<double>(problem.a.cols * TurnedX::step_for(problem)) * size_of(problem.type) <=
            TurnedX::most_bytes);
    // Each row of X must be used often enough to repay its copy.
    space.prefer(problem.a.nnz >= 3 * problem.a.cols);
  }
  // Narrow blocks read A again and again, and wide ones hang over the edge.
  space.prefer([=](const Config& config) {
    const std::int64_t width = config.at("width");
    return width <= 2 * problem.columns && (width != 2 || problem.columns < 4 || by_rows);
  });
  // Lanes idle on short rows. Few lanes read long rows slowly, unless blocks fill the warp.
  space.prefer([=](const Config& config) {
    const std::int64_t lanes = config.at("lanes");
    if (!device.is_gpu) return lanes == 1;
    if (by_rows) return lanes <= 4 && lanes * 8 <= problem.mean_row() + 7;
    return lanes <= 2 * problem.mean_row() && (lanes * 32 >= problem.mean_row() || lanes == 32);
  });
  // A large team's rows share their rows of X in the first-level cache.
  space.prefer([=](const Config& config) {
    return config.at("threads") == 128 || (device.is_gpu && problem.columns > 1);
  });
  // Setting long rows apart pays only where they are few and far above the mean.
  space.prefer([=](const Config& config) {
    const std::int64_t longest = config.at("longest");
    if (longest == 0)
      return !device.is_gpu || problem.survey.longest_row <= 4096 + 8 * problem.mean_row();
    return device.is_gpu && problem.survey.longest_row > 2 * longest &&
           problem.mean_row() < longest;
  });
  return space;
}

template <class T, bool TurnsX>
Variant variant_for() {
  static const Kernels kernels{block<T, 1>(), block<T, 2>(), block<T, 4>(), block<T, 8>()};
  return {[](const Problem& problem, const Queue& queue) {
            return space_of(problem, queue.device(), TurnsX, kernels);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, TurnsX, queue);
          }};
}

}  // namespace

Variant csr_variant(Scalar type) {
  return visit_type(type, [](auto element) { return variant_for<decltype(element), false>(); });
}

Variant turned_variant(Scalar type) {
  return visit_type(type, [](auto element) { return variant_for<decltype(element), true>(); });
}

}  // namespace kerf::sparse
