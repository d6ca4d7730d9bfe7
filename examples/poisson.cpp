// Solves Laplacian(u) = f on a periodic box by a distributed FFT, and compares u with the analytic
// answer: mpirun -n 4 poisson_example [TABLE]

#include <iostream>
#include <kerf/transpose.hpp>
#include <numbers>

#include "line_fft.hpp"

namespace {

using Complex = Kokkos::complex<double>;
using Array = Kokkos::View<Complex*>;

constexpr int nx = 48;
constexpr int ny = 36;
constexpr int nz = 30;

/// u = sin(x) cos(2y) sin(3z), whose Laplacian is -14 u, at a place in an X pencil.
struct Answer {
  int first_y, first_z, rows;

  KOKKOS_FUNCTION double operator()(int place) const {
    constexpr double turn = 2 * std::numbers::pi;
    const int y = first_y + place / nx % rows;
    const int z = first_z + place / nx / rows;
    return sin(turn * (place % nx) / nx) * cos(2 * turn * y / ny) * sin(3 * turn * z / nz);
  }
};

KOKKOS_FUNCTION double squared_wavenumber(int index, int size) {
  const double wavenumber = 2 * index <= size ? index : index - size;
  return wavenumber * wavenumber;
}

/// A Z pencil has z fastest, then x, then y.
void invert_laplacian(const Array& spectrum, const kerf::Pencil& pencil) {
  const auto first_x = static_cast<int>(pencil.offsets[0]);
  const auto first_y = static_cast<int>(pencil.offsets[1]);
  const auto rows = static_cast<int>(pencil.extents[0]);
  Kokkos::parallel_for(
      "invert", pencil.elements, KOKKOS_LAMBDA(int place) {
        const double squared = squared_wavenumber(place % nz, nz) +
                               squared_wavenumber(first_x + place / nz % rows, nx) +
                               squared_wavenumber(first_y + place / nz / rows, ny);
        spectrum(place) *= squared == 0 ? 0 : -1 / (squared * nx * ny * nz);
      });
}

double largest_error(const kerf::Table& table) {
  kerf::Ranks ranks(Kokkos::DefaultExecutionSpace(), MPI_COMM_WORLD);
  const kerf::TransposePlan<Complex> plan(ranks, {nx, ny, nz}, table);
  const std::array<Array, 2> arrays{ranks.allocate<Complex>(plan.elements()),
                                    ranks.allocate<Complex>(plan.elements())};
  const kerf::Pencil own = plan.pencil(0);
  const Answer answer{static_cast<int>(own.offsets[1]), static_cast<int>(own.offsets[2]),
                      static_cast<int>(own.extents[1])};
  const Array u = arrays[0];
  Kokkos::parallel_for(
      "source", own.elements, KOKKOS_LAMBDA(int place) { u(place) = -14 * answer(place); });

  const auto transform = [&](int axis, int sign) {
    const auto length = static_cast<int>(plan.pencil(axis).extents.at(axis));
    transform_lines(arrays.at(axis % 2).data(), length,
                    static_cast<int>(plan.pencil(axis).elements / length), sign);
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) plan.run(axis - 1, arrays.at((axis - 1) % 2), axis, arrays.at(axis % 2));
    transform(axis, -1);
  }
  invert_laplacian(u, plan.pencil(2));
  for (int axis = 2; axis >= 0; --axis) {
    transform(axis, 1);
    if (axis > 0) plan.run(axis, arrays.at(axis % 2), axis - 1, arrays.at((axis - 1) % 2));
  }

  double error = 0;
  Kokkos::parallel_reduce(
      "error", own.elements,
      KOKKOS_LAMBDA(int place, double& largest) {
        const double apart = Kokkos::abs(u(place) - answer(place));
        largest = fmax(largest, apart < 1 ? apart : 1);  // NaN counts as 1.
      },
      Kokkos::Max<double>(error));
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (ranks.shared()->rank() == 0) {
    std::cout << "problem: " << plan.workload() << "\nmatch: " << to_text(plan.match())
              << "\nerror: " << error << '\n';
  }
  return error;
}

}  // namespace

int main(int count, char** words) {
  MPI_Init(&count, &words);
  Kokkos::initialize(count, words);
  const double error = largest_error(count > 1 ? kerf::Table::load(words[1]) : kerf::Table());
  Kokkos::finalize();
  MPI_Finalize();
  return error < 1e-12 ? 0 : 1;
}
