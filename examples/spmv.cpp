// Applies a one-dimensional Laplacian, and then one with new values: spmv_example [TABLE]

#include <iostream>
#include <kerf/sparse.hpp>

namespace {

void multiply(const kerf::Table& table) {
  constexpr int rows = 100000;
  const Kokkos::View<int*> offsets("offsets", rows + 1);
  const Kokkos::View<int*> columns("columns", 3 * rows);
  const Kokkos::View<double*> values("values", 3 * rows);
  const Kokkos::View<double*> x("x", rows + 2);
  const Kokkos::View<double*> y("y", rows);
  Kokkos::parallel_for(
      "assemble", 3 * rows, KOKKOS_LAMBDA(int entry) {
        if (entry % 3 == 2) offsets(entry / 3 + 1) = entry + 1;
        columns(entry) = entry / 3 + entry % 3;
        values(entry) = entry % 3 == 1 ? 2 : -1;
      });
  const Kokkos::DefaultExecutionSpace space;
  Kokkos::deep_copy(space, x, 1.0);

  kerf::SparsePlan plan(space, offsets, columns, values, x, y, table);
  plan.run(1.0, x, 0.0, y);
  Kokkos::deep_copy(space, values, 5.0);
  plan.set_values(values);
  plan.run(1.0, x, 1.0, y);
  space.fence();

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  std::cout << "match: " << to_text(plan.match()) << "\nruns: " << to_text(plan.candidate())
            << "\nlast element: " << result(rows - 1) << '\n';
}

}  // namespace

int main(int count, char** words) {
  const Kokkos::ScopeGuard kokkos(count, words);
  multiply(count > 1 ? kerf::Table::load(words[1]) : kerf::Table());
}
