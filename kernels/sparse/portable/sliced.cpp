// Products from a SlicedMatrix, a thread for each row. The three variants differ in which rows
// share their indices, and so in how few bytes besides the values they read.

#include "kernels/portable/compiled.hpp"
#include "kernels/sparse/portable/row_product.hpp"
#include "kernels/sparse/portable/slices.hpp"
#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {
namespace {

template <class T, class Product>
struct SlicedKernel {
  Product product;
  LongRows long_rows;
  Slices format;
  const T* values;

  template <class Index>
  KERF_INLINE auto dot(const Slice& slice, int list, std::uint32_t base, const T* own, int length,
                       std::int64_t block) const {
    const Index* indices = format.indices_of<const Index>(slice) + list;
    const int lists = slice.lists;
    return product.dot(block, length, [&](int j) {
      return Term<T>{load_once(own + j * slice_rows), static_cast<int>(base + indices[j * lists])};
    });
  }

  KERF_INLINE void compute(std::int64_t position, std::int64_t block) const {
    const Slice slice = format.slices[position / slice_rows];
    const int length = format.lanes[position].length;
    const int list = format.list_at(position);
    const std::int64_t row = format.row_at(position);
    const std::uint32_t base = slice.base + format.anchor_of(row);
    const T* own = values + Slices::first_value(slice, position);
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
      const std::int64_t position = index * team.threads() + thread;
      if (position < format.positions) compute(position, block);
    });
  }
};

template <class T, int Width, int Depth>
Plan plan(const Problem& problem, const Config& config, Sharing sharing, const Queue& queue) {
  using Product = RowProduct<T, Width, built_for_gpu ? Depth : 1>;
  const auto threads = static_cast<int>(config.at("threads"));
  const auto longest = static_cast<int>(config.at("longest"));
  const SlicedMatrix matrix(problem, sharing, static_cast<int>(config.at("window")), longest,
                            queue);
  const Buffer rows = rows_longer_than(longest, problem, queue);
  const std::int64_t blocks = ceil_div(problem.columns, Width);
  const std::int64_t teams = ceil_div(matrix.slices().positions, threads) * blocks;
  const auto run = [=](const Operands& operands) {
    const LongRows long_rows = LongRows::of(rows, blocks, threads);
    launch_teams<1024>(
        "kerf::sliced", queue, {long_rows.teams + teams, threads, 0},
        SlicedKernel<T, Product>{Product::of(problem, operands), long_rows, matrix.slices(),
                                 static_cast<const T*>(matrix.values())});
  };
  return {run, [matrix](const void* values) { matrix.take_values(values); }};
}

using Kernels = Compiled<Plan(const Problem&, const Config&, Sharing, const Queue&)>;

template <class T, int Width, int Depth>
Kernels::Instance block() {
  return {{{"width", Width}, {"depth", Depth}}, &plan<T, Width, Depth>};
}

template <class T>
Kernels compile() {
  if constexpr (is_complex<T>) {
    return {block<T, 1, 4>(), block<T, 4, 1>()};
  } else {
    return {block<T, 1, 4>(), block<T, 1, 8>(), block<T, 4, 3>(), block<T, 8, 1>()};
  }
}

Space space_of(const Problem& problem, const Device& device, Sharing sharing,
               const Kernels& kernels) {
  Space space;
  space.axis(kernels.axis()).axis("window", {slice_rows, largest_window});
  space.axis("longest", {16, 48, Lane::absent - 1}).axis("threads", {64, 256});
  space.require("fewer than 2^31 teams", [=](const Config& config) {
    return fits_one_launch(problem, config.at("width"), config.at("threads"));
  });
  space.prefer([=](const Config& c) { return (c.at("width") == 1) == (problem.columns == 1); });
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
    return device.is_gpu || (config.at("window") == slice_rows && config.at("threads") == 256 &&
                             config.at("depth") != 8);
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
