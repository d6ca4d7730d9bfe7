#include "kerf/sparse.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/sparse/key.hpp"
#include "kernels/sparse/task.hpp"
#include "tests/support/errors.hpp"

namespace kerf {
namespace {

using testing::ElementsAre;

template <class T>
Kokkos::View<T*> view_of(std::vector<T> numbers) {
  const Kokkos::View<T*> view("numbers", numbers.size());
  Kokkos::deep_copy(view, Kokkos::View<T*, Kokkos::HostSpace>(numbers.data(), numbers.size()));
  return view;
}

template <class View>
std::vector<double> content_of(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {host.data(), host.data() + host.span()};
}

// [ 1 0 2 0 ]
// [ 0 0 0 0 ]   The first row's columns are out of order.
// [ 0 3 0 0 ]
class SparsePlanTest : public testing::Test {
 protected:
  template <class X, class Y>
  SparsePlan plan_for(const X& from, const Y& to, const Table& table = {},
                      const SparseOptions& options = {}) {
    return {ExecutionSpace(), offsets, columns, values, from, to, table, options};
  }

  /// Its winner takes long to set up, and the caller's own CSR is nearly as fast.
  Table table_with(const Candidate& winner) {
    Entry entry{plan_for(x, y).key(), Queue().device().model, winner, 10};
    entry.setup_us = 1000;
    entry.best_of_variant = {{csr, 11, 1}};
    entry.freshness = freshness_by_name(sparse::variants_for(Scalar::f64)).at(winner.variant);
    Table table;
    table.put(entry);
    return table;
  }

  Kokkos::View<std::size_t*> offsets = view_of<std::size_t>({0, 2, 2, 3});
  Kokkos::View<int*> columns = view_of<int>({2, 0, 1});
  Kokkos::View<double*> values = view_of<double>({2, 1, 3});
  // No entry meets the last, so padding that multiplied it by zero would show.
  Kokkos::View<double*> x = view_of<double>({1, 10, 100, INFINITY});
  Kokkos::View<double*> y = view_of<double>({NAN, NAN, NAN});
  Candidate csr{"csr", {{"width", 1}, {"lanes", 2}, {"threads", 128}, {"longest", 0}}};
};

TEST_F(SparsePlanTest, EveryCandidateMultipliesAndTakesNewValues) {
  sparse::Problem problem{.a = {3, 4, 3},
                          .survey = {.longest_row = 2, .repeated = 3, .shifted = 3}};
  const sparse::Variants& variants = sparse::variants_for(Scalar::f64);
  for (const Candidate& candidate :
       candidates_in(spaces_of(variants, variants.size(), problem, Queue()))) {
    SCOPED_TRACE(to_text(candidate));
    SparsePlan plan = plan_for(x, y, table_with(candidate));
    EXPECT_EQ(plan.match(), Match::exact);
    EXPECT_EQ(plan.candidate(), candidate);
    plan.run(1, x, 0, y);
    EXPECT_THAT(content_of(y), ElementsAre(201, 0, 30));
    plan.set_values(view_of<double>({-1, 5, 1}));
    plan.run(2, x, 1, y);
    EXPECT_THAT(content_of(y), ElementsAre(11, 0, 50));
  }
}

TEST_F(SparsePlanTest, StagesAnXThatIsNotAligned) {
  const Candidate windowed{"windowed", {{"depth", 8}, {"resident", 1536}, {"prefetch", 0}}};
  const SparsePlan plan = plan_for(x, y, table_with(windowed));
  ASSERT_EQ(plan.candidate(), windowed);
  const auto numbers = view_of<double>({NAN, 2, 20, 200, INFINITY});
  plan.run(1, Kokkos::View<double*>(numbers.data() + 1, 4), 0, y);
  EXPECT_THAT(content_of(y), ElementsAre(402, 0, 60));
}

TEST_F(SparsePlanTest, FewCallsDoNotPayForAConversion) {
  const Table table = table_with({"merge", {{"depth", 4}, {"index_bits", 16}, {"prefetch", 0}}});
  EXPECT_EQ(plan_for(x, y, table, {.calls = 900}).candidate(), csr);
  EXPECT_EQ(plan_for(x, y, table, {.calls = 1100}).candidate().variant, "merge");
}

TEST_F(SparsePlanTest, TakesBothDenseLayouts) {
  const auto numbers = view_of<double>({1, 2, 3, 4, 5, 6, 7, 8});
  const auto product_in = [&](auto layout) {
    using Dense = Kokkos::View<double**, decltype(layout)>;
    const Dense from(numbers.data(), 4, 2);
    const Dense to("to", 3, 2);
    const SparsePlan plan = plan_for(from, to);
    EXPECT_EQ(plan.match(), Match::fallback);
    plan.run(1, from, 0, to);
    return content_of(to);
  };
  EXPECT_THAT(product_in(Kokkos::LayoutLeft()), ElementsAre(7, 0, 6, 19, 0, 18));
  EXPECT_THAT(product_in(Kokkos::LayoutRight()), ElementsAre(11, 14, 0, 0, 9, 12));
}

TEST_F(SparsePlanTest, KnowsAMatrixAsTheProgramDoes) {
  const auto matrix = sparse::load_matrix("rmat9", 3);
  const Kokkos::View<double*> vector("vector", matrix->rows());
  const SparsePlan plan(ExecutionSpace(), view_of(matrix->offsets), view_of(matrix->columns),
                        Kokkos::View<double*>("values", matrix->nnz()), vector, vector);
  const auto task =
      sparse::spmv_family().parse({{"matrix", "rmat9"}, {"tile", "3"}, {"offsets", "64"}});
  EXPECT_EQ(plan.key(), identifying(task->key()));
}

TEST_F(SparsePlanTest, RefusesWhatIsNoCsrProduct) {
  EXPECT_THAT([&] { plan_for(x, x); }, test::refuses("4 offsets for the 4 rows"));
  EXPECT_THAT([&] { plan_for(view_of<double>({1, 2}), y); }, test::refuses("columns be below 2"));
  EXPECT_THAT([&] { plan_for(x, y).set_values(x); }, test::refuses("needs 3 values"));
  offsets = view_of<std::size_t>({1, 3, 3, 4});
  EXPECT_THAT([&] { plan_for(x, y); }, test::refuses("rise from 0"));
}

}  // namespace
}  // namespace kerf
