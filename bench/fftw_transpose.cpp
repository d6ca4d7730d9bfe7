// One transpose of a square f64 matrix by a TransposePlan and by FFTW, timed in turn:
// mpirun -n 2 kerf_fftw_transpose SIDE [TABLE]

#include <fftw3-mpi.h>

#include <iostream>

#include "kerf/transpose.hpp"
#include "kernels/measure/timer.hpp"

namespace {

void compare(std::int64_t side, const kerf::Table& table) {
  kerf::Ranks ranks(kerf::ExecutionSpace(), MPI_COMM_WORLD);
  const kerf::TransposePlan<double> plan(ranks, {side, side, 1}, table, {.is_flat = true});
  ptrdiff_t rows = 0;
  ptrdiff_t first = 0;
  const ptrdiff_t size =
      fftw_mpi_local_size_2d_transposed(side, side, MPI_COMM_WORLD, &rows, &first, &rows, &first);
  const auto from = ranks.allocate<double>(std::max<std::int64_t>(size, plan.elements()));
  const auto to = ranks.allocate<double>(static_cast<std::int64_t>(from.size()));
  fftw_plan peer = fftw_mpi_plan_transpose(side, side, from.data(), to.data(), MPI_COMM_WORLD,
                                           FFTW_MEASURE | FFTW_DESTROY_INPUT);
  Kokkos::deep_copy(from, 1.0);
  const auto samples = kerf::interleave(2, 15, [&](std::size_t which) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    which == 0 ? plan.run(0, from, 1, to) : fftw_execute(peer);
    MPI_Barrier(MPI_COMM_WORLD);
    return (MPI_Wtime() - start) * 1e6;
  });
  fftw_destroy_plan(peer);
  if (ranks.shared()->rank() != 0) return;
  std::cout << to_text(plan.candidate()) << ": " << kerf::median(samples[0])
            << " us; FFTW: " << kerf::median(samples[1]) << " us; speed-up "
            << kerf::paired_speedup(samples[0], samples[1]) << '\n';
}

}  // namespace

int main(int count, char** words) {
  MPI_Init(&count, &words);
  fftw_mpi_init();
  Kokkos::initialize();
  compare(count > 1 ? std::stoll(words[1]) : 8192,
          count > 2 ? kerf::Table::load(words[2]) : kerf::Table());
  Kokkos::finalize();
  MPI_Finalize();
}
