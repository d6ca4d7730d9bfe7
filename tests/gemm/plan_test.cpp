// GemmPlan against three nested loops over the Views' own indices.

#include "kerf/gemm_batch.hpp"
#include "kernels/dispatch.hpp"
#include "tests/gemm/problems.hpp"
#include "tests/support/errors.hpp"

namespace kerf {
namespace {

using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;
template <class Data, class Layout>
using View = Kokkos::View<Data, Layout>;

template <class V>
auto on_host(const V& view) {
  auto copy = Kokkos::create_mirror(view);
  Kokkos::deep_copy(copy, view);
  return copy;
}

/// Small whole numbers, whose products and sums are exact.
template <class V, class... Extents>
V filled(Extents... extents) {
  static std::mt19937 random(1);
  const V view("filled", extents...);
  const auto host = Kokkos::create_mirror(view);
  const auto next = [] { return static_cast<double>(random() % 9) - 4; };
  for (std::size_t i = 0; i < host.span(); ++i) {
    host.data()[i] = next();
    if constexpr (!std::is_arithmetic_v<typename V::value_type>) host.data()[i].imag() = next();
  }
  Kokkos::deep_copy(view, host);
  return view;
}

/// Each argument maps indices to an element.
template <class A, class B, class C>
void expect_product(int m, int n, int k, const A& a, const B& b, const C& c) {
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      auto sum = a(i, 0) * b(0, j);
      for (int l = 1; l < k; ++l) sum += a(i, l) * b(l, j);
      ASSERT_TRUE(c(i, j) == sum) << i << ", " << j;
    }
  }
}

/// A table whose one entry is for the plan's problem, and names one of kerf's own kernels.
Table table_for(const GemmPlan& plan) {
  std::string text = plan.workload().substr(5);
  std::replace(text.begin(), text.end(), ',', ' ');
  const gemm::Problem problem = gemm::problem_of(text);
  const gemm::Variants& variants = gemm::variants_for(problem.type);
  Entry entry{key_of(problem), Queue().device().model,
              candidates_in(spaces(variants, problem, Queue())).back()};
  for (const auto& variant : variants) {
    if (variant.name == entry.winner.variant) entry.freshness = freshness(variant);
  }
  Table table;
  table.put(entry);
  return table;
}

/// Calls `check` after a run without a table, and after one with.
template <class A, class B, class C, class Check>
void run_both_ways(const A& a, const B& b, const C& c, const GemmOptions& options,
                   const Check& check) {
  const GemmPlan plain(ExecutionSpace(), a, b, c, {}, options);
  const GemmPlan tuned(ExecutionSpace(), a, b, c, table_for(plain), options);
  EXPECT_EQ(plain.match(), Match::fallback);
  EXPECT_EQ(tuned.match(), Match::exact);
  EXPECT_NE(tuned.candidate(), plain.candidate());
  for (const GemmPlan* plan : {&plain, &tuned}) {
    Kokkos::deep_copy(c, NAN);
    plan->run(1, a, b, 0, c);
    check();
  }
}

template <class LayoutA, class LayoutB, class LayoutC>
void check_layouts() {
  const auto a = filled<View<double**, LayoutA>>(7, 5);
  const auto b = filled<View<double**, LayoutB>>(5, 3);
  const View<double**, LayoutC> c("c", 7, 3);
  run_both_ways(a, b, c, {}, [&] { expect_product(7, 3, 5, on_host(a), on_host(b), on_host(c)); });
}

TEST(GemmPlan, TakesAnyMixOfLayouts) {
  check_layouts<Left, Left, Left>();
  check_layouts<Right, Right, Right>();
  check_layouts<Right, Left, Left>();
  check_layouts<Right, Left, Right>();
}

template <class Layout>
void check_adjoint() {
  using Matrix = View<Kokkos::complex<double>**, Layout>;
  const auto a = filled<Matrix>(5, 7);
  const auto b = filled<Matrix>(3, 5);
  const Matrix c("c", 7, 3);
  run_both_ways(a, b, c, {.op_a = Op::adjoint, .op_b = Op::transpose}, [&] {
    expect_product(
        7, 3, 5, [host = on_host(a)](int i, int l) { return Kokkos::conj(host(l, i)); },
        [host = on_host(b)](int l, int j) { return host(j, l); }, on_host(c));
  });
}

TEST(GemmPlan, ConjugatesAndTransposes) {
  check_adjoint<Left>();
  check_adjoint<Right>();
}

TEST(GemmPlan, SharesARankTwoInputAcrossABatch) {
  const auto a = filled<View<float***, Right>>(9, 4, 6);
  const auto b = filled<View<float**, Right>>(6, 5);
  const View<float***, Right> c("c", 9, 4, 5);
  const auto last = [](const auto& batch) {
    return Kokkos::subview(on_host(batch), 8, Kokkos::ALL, Kokkos::ALL);
  };
  run_both_ways(a, b, c, {}, [&] { expect_product(4, 5, 6, last(a), on_host(b), last(c)); });
}

TEST(GemmPlan, RunsOnOtherViewsOfTheSameShapeHoweverAligned) {
  const auto whole = filled<View<double**, Left>>(10, 4);
  const auto rows_from = [](const auto& view, int first) {
    return Kokkos::subview(view, std::pair(first, first + 4), Kokkos::ALL);
  };
  const auto b = filled<View<double**, Left>>(4, 4);
  const View<double**, Left> c("c", 4, 4);
  const auto a = rows_from(whole, 0);
  const GemmPlan plan(ExecutionSpace(), a, b, c, table_for(GemmPlan(ExecutionSpace(), a, b, c)));
  plan.run(1, rows_from(whole, 3), b, 0, c);
  expect_product(4, 4, 4, rows_from(on_host(whole), 3), on_host(b), on_host(c));
}

TEST(GemmPlan, AlphaZeroReadsNeitherInput) {
  const View<double**, Left> a("a", 2, 2);
  const View<double**, Left> c("c", 2, 2);
  Kokkos::deep_copy(a, NAN);
  Kokkos::deep_copy(c, 3);
  GemmPlan(ExecutionSpace(), a, a, c).run(0, a, a, 2, c);
  EXPECT_EQ(on_host(c)(1, 1), 6);
}

TEST(GemmPlan, TakesF8InputsAndABf16Result) {
  const View<f8**, Right> a("a", 16, 32);
  const View<f8**, Left> b("b", 32, 16);
  const View<bf16**, Left> c("c", 16, 16);
  Queue().fill(a.data(), 0x38, 16 * 32);  // 1
  Queue().fill(b.data(), 0x30, 16 * 32);  // 0.5
  const GemmPlan plan(ExecutionSpace(), a, b, c);
  plan.run(1, a, b, 0, c);
  EXPECT_THAT(plan.workload(), testing::HasSubstr("type=f8,trans_a=T"));
  EXPECT_EQ(on_host(c)(15, 15).bits, 0x4180);
}

TEST(GemmBatchPlan, MultipliesMatricesOfDifferentSizes) {
  using Matrix = View<float**, Left>;
  const std::array a{filled<Matrix>(5, 7), filled<Matrix>(40, 2)};
  const std::array b{filled<Matrix>(5, 3), filled<Matrix>(40, 33)};
  const std::array c{Matrix("c", 7, 3), Matrix("c", 2, 33)};
  const auto pointers_to = [](const auto& pair) {
    return copy_to_device(std::vector{pair[0].data(), pair[1].data()}, Queue());
  };
  const GemmBatchPlan<float> plan(ExecutionSpace(), {{7, 3, 5}, {2, 33, 40}}, {},
                                  {.op_a = Op::transpose, .tuning = {.seconds = 1}});
  EXPECT_EQ(plan.match(), Match::exact);
  plan.run(1, pointers_to(a).data<float*>(), pointers_to(b).data<float*>(), 0,
           pointers_to(c).data<float*>());
  for (int i = 0; i < 2; ++i) {
    expect_product(
        c[i].extent_int(0), c[i].extent_int(1), b[i].extent_int(0),
        [host = on_host(a[i])](int row, int l) { return host(l, row); }, on_host(b[i]),
        on_host(c[i]));
  }
  EXPECT_THAT(
      [] {
        GemmBatchPlan<float>(ExecutionSpace(), {{1, 1, 1}, {4, 4, 4, 3}});
      },
      test::refuses("product 1: lda=3"));
}

TEST(GemmPlan, RefusesViewsThatFormNoProduct) {
  const View<double**, Left> square("square", 3, 3);
  const View<double**, Left> wide("wide", 3, 4);
  const View<double***, Left> batch("batch", 5, 3, 3);
  const GemmPlan plan(ExecutionSpace(), square, square, square);
  EXPECT_THAT([&] { GemmPlan(ExecutionSpace(), wide, wide, wide); }, test::refuses("3 x 4"));
  EXPECT_THAT([&] { GemmPlan(ExecutionSpace(), batch, batch, batch); },
              test::refuses("BatchIndex"));
  EXPECT_THAT([&] { plan.run(1, square, wide, 0, wide); }, test::refuses("differ"));
}

}  // namespace
}  // namespace kerf
