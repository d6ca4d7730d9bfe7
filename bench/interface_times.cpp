// What an application waits for, through the C interface, for a tiny and a huge problem of each
// family that no table has. Run it under mpirun to include transposes and halos.

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <functional>
#include <stdexcept>

#include "kerf/config.hpp"
#include "kerf/kerf.h"
#include "tuner/statistics.hpp"

#if defined(KERF_WITH_MPI)
#include <mpi.h>
#endif

namespace {

const double one = 1;
const double zero = 0;
int rank = 0;

void check(kerf_status status) {
  if (status != KERF_OK) throw std::runtime_error(kerf_last_error());
}

double microseconds_for(const std::function<kerf_status()>& call) {
  const auto start = std::chrono::steady_clock::now();
  check(call());
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

template <class Number>
Number* on_device(const std::vector<Number>& numbers) {
  void* array = nullptr;
  const auto bytes = static_cast<std::int64_t>(numbers.size() * sizeof(Number));
  check(kerf_allocate(bytes, &array));
  check(kerf_copy(nullptr, array, numbers.data(), bytes));
  return static_cast<Number*>(array);
}

double* ones(std::int64_t count) { return on_device(std::vector<double>(count, 1)); }

void report(const std::string& problem, const std::function<kerf_status(kerf_plan**)>& create,
            const std::function<kerf_status(kerf_plan*)>& run) {
  kerf_plan* plan = nullptr;
  const double first_plan = microseconds_for([&] { return create(&plan); });
  kerf_plan_destroy(plan);
  const double next_plan = microseconds_for([&] { return create(&plan); });
  kerf::Samples calls(4);
  for (double& call : calls) {
    call = microseconds_for([&] {
      check(run(plan));
      return kerf_copy(nullptr, nullptr, nullptr, 0);
    });
  }
  kerf_choice choice{sizeof(kerf_choice)};
  check(kerf_plan_choice(plan, &choice));
  kerf_plan_destroy(plan);
  if (rank != 0) return;
  fmt::print("{:28}{:12.0f}{:12.0f}{:12.0f}{:12.1f}  {}\n", problem, first_plan, next_plan,
             calls[0], kerf::median({calls.begin() + 1, calls.end()}), choice.variant);
}

void time_gemm(std::int64_t side, std::int64_t batch) {
  const kerf_gemm_problem problem{.size = sizeof(problem),
                                  .m = side,
                                  .n = side,
                                  .k = side,
                                  .batch = batch,
                                  .stride_a = side * side,
                                  .stride_b = side * side};
  double* a = ones(side * side * batch);
  double* c = ones(side * side * batch);
  report(
      fmt::format("gemm {}^3 x {}", side, batch),
      [&](auto plan) { return kerf_gemm_plan_create(&problem, nullptr, nullptr, plan); },
      [&](auto plan) { return kerf_gemm_plan_run(plan, &one, a, a, &zero, c); });
}

void time_spmv(int rows) {
  constexpr int band = 9;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns;
  for (int row = 0; row < rows; ++row) {
    for (int column = row; column < std::min(row + band, rows); ++column) columns.push_back(column);
    offsets.push_back(static_cast<std::int32_t>(columns.size()));
  }
  const kerf_sparse_problem problem{.size = sizeof(problem),
                                    .rows = rows,
                                    .cols = rows,
                                    .nnz = offsets.back(),
                                    .offsets = on_device(offsets),
                                    .columns = on_device(columns),
                                    .values = ones(offsets.back())};
  double* x = ones(rows);
  double* y = ones(rows);
  report(
      fmt::format("spmv {} rows", rows),
      [&](auto plan) { return kerf_sparse_plan_create(&problem, nullptr, nullptr, plan); },
      [&](auto plan) { return kerf_sparse_plan_run(plan, &one, x, &zero, y); });
}

#if defined(KERF_WITH_MPI)
void time_grids(std::int64_t side) {
  kerf_ranks* ranks = nullptr;
  check(kerf_ranks_create(MPI_Comm_c2f(MPI_COMM_WORLD), nullptr, &ranks));
  std::array<void*, 2> arrays{};
  for (void*& array : arrays)
    check(kerf_ranks_allocate(ranks, 8 * (side + 2) * (side + 2) * (side + 2), &array));
  kerf_grid_problem problem{.size = sizeof(problem), .grid = {side, side, side}};
  report(
      fmt::format("transpose {}^3, Y to Z", side),
      [&](auto plan) { return kerf_transpose_plan_create(&problem, nullptr, ranks, plan); },
      [&](auto plan) { return kerf_transpose_plan_run(plan, 1, arrays[0], 2, arrays[1]); });
  problem.layouts[0] = {.halo = {1, 1, 1}};
  report(
      fmt::format("halo {}^3", side),
      [&](auto plan) { return kerf_halo_plan_create(&problem, 0, nullptr, ranks, plan); },
      [&](auto plan) { return kerf_halo_plan_run(plan, arrays[0]); });
  kerf_ranks_destroy(ranks);
}
#endif

void time_local_families() {
  kerf_choice choice{sizeof(kerf_choice)};
  const auto look_up = [&] { return kerf_lookup(nullptr, "none", "gemm:m=1,n=1,k=1", &choice); };
  fmt::print("start-up {:.0f} us, ",
             microseconds_for([] { return kerf_copy(nullptr, nullptr, nullptr, 0); }));
  fmt::print("standard table {:.0f} us\n", microseconds_for(look_up));
  fmt::print("{:28}{:>12}{:>12}{:>12}{:>12}\n", "us", "first plan", "next plan", "first call",
             "steady call");
  time_gemm(3, 1);
  time_gemm(11, 300000);
  time_gemm(2900, 1);
  time_spmv(50);
  time_spmv(3000000);
}

}  // namespace

int main() {
#if defined(KERF_WITH_MPI)
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  if (rank == 0) time_local_families();
#if defined(KERF_WITH_MPI)
  time_grids(6);
  time_grids(400);
  MPI_Finalize();
#endif
}
