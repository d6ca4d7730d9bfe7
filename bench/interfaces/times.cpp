// What an application waits for, for a tiny and a huge problem of each family that no table has:
// mpirun -n 2 kerf_interface_times c|c++|fortran

#include <fmt/format.h>
#include <mpi.h>

#include <chrono>
#include <map>

#include "bench/interfaces/interface.hpp"
#include "tuner/statistics.hpp"

namespace kerf::bench {
namespace {

int rank = 0;

double microseconds_for(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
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

void report(const std::string& problem, const MakePlan& make) {
  Call call;
  const double first_plan = microseconds_for([&] { call = make(); });
  call = {};
  const double next_plan = microseconds_for([&] { call = make(); });
  const double first_call = microseconds_for(call);
  Samples calls(3);
  for (double& time : calls) time = microseconds_for(call);
  if (rank != 0) return;
  fmt::print("{:28}{:12.0f}{:12.0f}{:12.0f}{:12.1f}\n", problem, first_plan, next_plan, first_call,
             median(calls));
}

void time_gemm(const Interface& interface, std::int64_t side, std::int64_t batch) {
  const Squares squares{side, batch, ones(side * side * batch), ones(side * side * batch)};
  report(fmt::format("gemm {}^3 x {}", side, batch), [&] { return interface.gemm(squares); });
}

void time_spmv(const Interface& interface, int rows) {
  constexpr int band = 9;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns;
  for (int row = 0; row < rows; ++row) {
    for (int column = row; column < std::min(row + band, rows); ++column) columns.push_back(column);
    offsets.push_back(static_cast<std::int32_t>(columns.size()));
  }
  const SparseSystem system{
      rows,       offsets.back(), on_device(offsets), on_device(columns), ones(offsets.back()),
      ones(rows), ones(rows)};
  report(fmt::format("spmv {} rows", rows), [&] { return interface.spmv(system); });
}

void time_families(const Interface& interface) {
  const double start_up = microseconds_for([] { check(kerf_copy(nullptr, nullptr, nullptr, 0)); });
  kerf_choice choice{sizeof(kerf_choice)};
  const double table =
      microseconds_for([&] { check(kerf_lookup(nullptr, "none", "gemm:m=1,n=1,k=1", &choice)); });
  if (rank == 0) {
    fmt::print("start-up {:.0f} us, standard table {:.0f} us\n", start_up, table);
    fmt::print("{:28}{:>12}{:>12}{:>12}{:>12}\n", "us", "first plan", "next plan", "first call",
               "steady call");
    time_gemm(interface, 3, 1);
    time_gemm(interface, 11, 300000);
    time_gemm(interface, 2900, 1);
    time_spmv(interface, 50);
    time_spmv(interface, 3000000);
  }
  for (const std::int64_t side : {6, 400}) {
    const GridPlans plans = interface.grids(side);
    report(fmt::format("transpose {}^3, Y to Z", side), plans.transpose);
    report(fmt::format("halo {}^3", side), plans.halo);
  }
}

}  // namespace
}  // namespace kerf::bench

int main(int count, char** words) {
  using namespace kerf::bench;
  std::map<std::string, Interface> interfaces{{"c", through_c()}, {"c++", through_cpp()}};
#if defined(KERF_WITH_FORTRAN)
  interfaces["fortran"] = through_fortran();
#endif
  if (count != 2 || !interfaces.contains(words[1])) {
    fmt::print(stderr, "usage: kerf_interface_times c|c++|fortran (if that is built)\n");
    return 2;
  }
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  time_families(interfaces[words[1]]);
  MPI_Finalize();
}
