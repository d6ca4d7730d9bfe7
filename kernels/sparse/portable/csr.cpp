// The caller's CSR as it is, with a tunable number of lanes for each row.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/row_product.hpp"
#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {
namespace {

template <class Product>
struct CsrKernel {
  Product product;
  LongRows long_rows;
  int lanes, groups, longest;
  bool is_row_major;

  KERF_INLINE void operator()(const Team& team) const {
    if (team.index() < long_rows.teams) return long_rows.compute(team, product);
    each_group(team, lanes, [&](const Group& group, int index) {
      // Neighbouring groups take what is neighbouring in X and Y: blocks of a row, or rows.
      std::int64_t row = team.index() - long_rows.teams;
      if (is_row_major) row = row * groups + index;
      const std::int64_t block = product.peel_block(row);
      if (!is_row_major) row = row * groups + index;
      if (row < product.a.rows && product.a.length_of(row) <= longest) {
        product.compute(group, row, block);
      }
    });
  }
};

template <class T, int Width, int Depth>
Plan plan(const Problem& problem, const Config& config, const Queue& queue) {
  using Product = RowProduct<T, Width, built_for_gpu ? Depth : 1>;
  const auto threads = static_cast<int>(config.at("threads"));
  const auto lanes = static_cast<int>(config.at("lanes"));
  const int longest = config.at("longest") == 0 ? INT_MAX : static_cast<int>(config.at("longest"));
  const int groups = threads / lanes;
  const std::int64_t blocks = ceil_div(problem.columns, Width);
  const std::int64_t teams = problem.is_row_major ? ceil_div(problem.a.rows * blocks, groups)
                                                  : ceil_div(problem.a.rows, groups) * blocks;
  const Buffer rows = rows_longer_than(longest, problem, queue);
  return {[=](const Operands& operands) {
    const LongRows long_rows = LongRows::of(rows, blocks, threads);
    launch_teams<Width == 1 && sizeof(T) <= 8 ? 1536 : 1024>(
        "kerf::csr", queue, {long_rows.teams + teams, threads, 0},
        CsrKernel<Product>{Product::of(problem, operands), long_rows, lanes, groups, longest,
                           problem.is_row_major});
  }};
}

using Kernels = Compiled<Plan(const Problem&, const Config&, const Queue&)>;

template <class T, int Width>
Kernels::Instance block() {
  constexpr int depth = sizeof(T) * Width <= 16 ? 4 : sizeof(T) * Width <= 32 ? 2 : 1;
  return {{{"width", Width}}, &plan<T, Width, depth>};
}

Space space_of(const Problem& problem, const Device& device, const Kernels& kernels) {
  Space space;
  space.axis(kernels.axis()).axis("lanes", {1, 2, 4, 8, 16, most_lanes});
  space.axis("threads", {128, 512}).axis("longest", {0, 64, 512});
  // Any more sums would not stay in registers.
  space.prefer([=](const Config& c) { return c.at("width") * size_of(problem.type) <= 64; });
  require_row_products(space, problem);
  // Narrow blocks read A again and again, and wide ones hang over the edge.
  space.prefer([=](const Config& config) {
    const std::int64_t width = config.at("width");
    return width <= 2 * problem.columns &&
           (width != 2 || problem.columns < 4 || problem.is_row_major);
  });
  // Lanes idle on short rows. Few lanes read long rows slowly, unless blocks fill the warp.
  space.prefer([=](const Config& config) {
    const std::int64_t lanes = config.at("lanes");
    if (!device.is_gpu) return lanes == 1;
    if (problem.is_row_major) return lanes <= 4 && lanes * 8 <= problem.mean_row() + 7;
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

template <class T>
Variant variant_for() {
  static const Kernels kernels{block<T, 1>(), block<T, 2>(), block<T, 4>(), block<T, 8>()};
  return {[](const Problem& problem, const Queue& queue) {
            return space_of(problem, queue.device(), kernels);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, queue);
          }};
}

}  // namespace

Variant csr_variant(Scalar type) {
  return visit_type(type, [](auto element) { return variant_for<decltype(element)>(); });
}

}  // namespace kerf::sparse
