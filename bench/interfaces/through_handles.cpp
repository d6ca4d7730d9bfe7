// C and Fortran, which hold the same handles and differ in who makes the calls.

#include <mpi.h>

#include <array>

#include "bench/interfaces/interface.hpp"

namespace kerf::bench {

extern "C" {
kerf_status fortran_plan_gemm(const Squares*, kerf_plan**);
kerf_status fortran_run_gemm(kerf_plan*, const Squares*);
kerf_status fortran_plan_spmv(const SparseSystem*, kerf_plan**);
kerf_status fortran_run_spmv(kerf_plan*, const SparseSystem*);
kerf_status fortran_plan_grid(std::int64_t side, bool is_halo, kerf_ranks*, kerf_plan**);
kerf_status fortran_run_grid(kerf_plan*, bool is_halo, void* from, void* to);
}

namespace {

struct Calls {
  decltype(&fortran_plan_gemm) plan_gemm;
  decltype(&fortran_run_gemm) run_gemm;
  decltype(&fortran_plan_spmv) plan_spmv;
  decltype(&fortran_run_spmv) run_spmv;
  decltype(&fortran_plan_grid) plan_grid;
  decltype(&fortran_run_grid) run_grid;
};

template <class Create, class Run>
Call call_of(const Create& create, const Run& run) {
  kerf_plan* plan = nullptr;
  check(create(&plan));
  return [run, owned = std::shared_ptr<kerf_plan>(plan, kerf_plan_destroy)] {
    check(run(owned.get()));
    check(kerf_copy(nullptr, nullptr, nullptr, 0));
  };
}

Interface through(const Calls& calls) {
  Interface interface;
  interface.gemm = [=](const Squares& squares) {
    return call_of([&](auto plan) { return calls.plan_gemm(&squares, plan); },
                   [=](auto plan) { return calls.run_gemm(plan, &squares); });
  };
  interface.spmv = [=](const SparseSystem& system) {
    return call_of([&](auto plan) { return calls.plan_spmv(&system, plan); },
                   [=](auto plan) { return calls.run_spmv(plan, &system); });
  };
  interface.grids = [=](std::int64_t side) {
    kerf_ranks* made = nullptr;
    check(kerf_ranks_create(MPI_Comm_c2f(MPI_COMM_WORLD), nullptr, &made));
    const std::shared_ptr<kerf_ranks> ranks(made, kerf_ranks_destroy);
    std::array<void*, 2> arrays{};
    for (void*& array : arrays) check(kerf_ranks_allocate(made, 8 * cells_with_halo(side), &array));
    const auto maker = [=](bool is_halo) {
      return [=] {
        return call_of(
            [&](auto plan) { return calls.plan_grid(side, is_halo, ranks.get(), plan); },
            [=](auto plan) { return calls.run_grid(plan, is_halo, arrays[0], arrays[1]); });
      };
    };
    return GridPlans{maker(false), maker(true)};
  };
  return interface;
}

const double one = 1;
const double zero = 0;

kerf_status plan_gemm(const Squares* squares, kerf_plan** plan) {
  const std::int64_t side = squares->side;
  const kerf_gemm_problem problem{.size = sizeof(problem),
                                  .m = side,
                                  .n = side,
                                  .k = side,
                                  .batch = squares->batch,
                                  .stride_a = side * side,
                                  .stride_b = side * side};
  return kerf_gemm_plan_create(&problem, nullptr, nullptr, plan);
}

kerf_status run_gemm(kerf_plan* plan, const Squares* squares) {
  return kerf_gemm_plan_run(plan, &one, squares->a, squares->a, &zero, squares->c);
}

kerf_status plan_spmv(const SparseSystem* system, kerf_plan** plan) {
  const kerf_sparse_problem problem{.size = sizeof(problem),
                                    .rows = system->rows,
                                    .cols = system->rows,
                                    .nnz = system->nnz,
                                    .offsets = system->offsets,
                                    .columns = system->columns,
                                    .values = system->values};
  return kerf_sparse_plan_create(&problem, nullptr, nullptr, plan);
}

kerf_status run_spmv(kerf_plan* plan, const SparseSystem* system) {
  return kerf_sparse_plan_run(plan, &one, system->x, &zero, system->y);
}

kerf_status plan_grid(std::int64_t side, bool is_halo, kerf_ranks* ranks, kerf_plan** plan) {
  kerf_grid_problem problem{.size = sizeof(problem), .grid = {side, side, side}};
  if (!is_halo) return kerf_transpose_plan_create(&problem, nullptr, ranks, plan);
  problem.layouts[0] = {.halo = {1, 1, 1}};
  return kerf_halo_plan_create(&problem, 0, nullptr, ranks, plan);
}

kerf_status run_grid(kerf_plan* plan, bool is_halo, void* from, void* to) {
  return is_halo ? kerf_halo_plan_run(plan, from) : kerf_transpose_plan_run(plan, 1, from, 2, to);
}

}  // namespace

Interface through_c() {
  return through({plan_gemm, run_gemm, plan_spmv, run_spmv, plan_grid, run_grid});
}

#if defined(KERF_WITH_FORTRAN)
Interface through_fortran() {
  return through({fortran_plan_gemm, fortran_run_gemm, fortran_plan_spmv, fortran_run_spmv,
                  fortran_plan_grid, fortran_run_grid});
}
#endif

}  // namespace kerf::bench
