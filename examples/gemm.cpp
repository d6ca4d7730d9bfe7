// Multiplies a batch of small matrices by a table's winner: gemm_example [TABLE]

#include <iostream>
#include <kerf/gemm.hpp>

namespace {

void multiply(const kerf::Table& table) {
  constexpr int count = 20000;
  constexpr int side = 8;
  using Batch = Kokkos::View<double***, Kokkos::LayoutRight>;
  const Batch a("a", count, side, side);
  const Batch b("b", count, side, side);
  const Batch c("c", count, side, side);
  const Kokkos::DefaultExecutionSpace space;
  Kokkos::deep_copy(space, a, 2.0);
  Kokkos::deep_copy(space, b, 3.0);

  const kerf::GemmPlan plan(space, a, b, c, table);
  plan.run(1.0, a, b, 0.0, c);
  space.fence();

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), c);
  std::cout << "problem: " << plan.workload() << "\nmatch: " << to_text(plan.match())
            << "\nruns: " << to_text(plan.candidate())
            << "\nlast element: " << result(count - 1, side - 1, side - 1) << '\n';
}

}  // namespace

int main(int count, char** words) {
  const Kokkos::ScopeGuard kokkos(count, words);
  try {
    multiply(count > 1 ? kerf::Table::load(words[1]) : kerf::standard_table());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
