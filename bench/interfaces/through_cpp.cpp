#include "bench/interfaces/interface.hpp"
#include "kerf/gemm.hpp"
#include "kerf/sparse.hpp"
#include "kerf/transpose.hpp"

namespace kerf::bench {
namespace {

template <class Plan, class Run>
Call call_of(Plan plan, const Run& run) {
  return [run, owned = std::make_shared<Plan>(std::move(plan)), space = ExecutionSpace()] {
    run(*owned);
    space.fence();
  };
}

Call plan_gemm(const Squares& s) {
  using Batch = Kokkos::View<double***, Kokkos::LayoutLeft>;
  const Batch a(s.a, s.side, s.side, s.batch);
  const Batch c(s.c, s.side, s.side, s.batch);
  return call_of(
      GemmPlan(ExecutionSpace(), a, a, c, standard_table(), {.batch_index = BatchIndex::last}),
      [=](const GemmPlan& plan) { plan.run(1, a, a, 0, c); });
}

Call plan_spmv(const SparseSystem& s) {
  using Indices = Kokkos::View<std::int32_t*>;
  using Numbers = Kokkos::View<double*>;
  const Numbers x(s.x, s.rows);
  const Numbers y(s.y, s.rows);
  return call_of(SparsePlan(ExecutionSpace(), Indices(s.offsets, s.rows + 1),
                            Indices(s.columns, s.nnz), Numbers(s.values, s.nnz), x, y),
                 [=](const SparsePlan& plan) { plan.run(1, x, 0, y); });
}

GridPlans plan_grids(std::int64_t side) {
  Ranks ranks(ExecutionSpace(), MPI_COMM_WORLD);
  const auto from = ranks.allocate<double>(cells_with_halo(side));
  const auto to = ranks.allocate<double>(cells_with_halo(side));
  const Triple grid{side, side, side};
  return {[=] {
            return call_of(TransposePlan<double>(ranks, grid),
                           [=](const TransposePlan<double>& plan) { plan.run(1, from, 2, to); });
          },
          [=] {
            return call_of(HaloPlan<double>(ranks, grid, {.halo = {1, 1, 1}}),
                           [=](const HaloPlan<double>& plan) { plan.run(from); });
          }};
}

}  // namespace

Interface through_cpp() { return {plan_gemm, plan_spmv, plan_grids}; }

}  // namespace kerf::bench
