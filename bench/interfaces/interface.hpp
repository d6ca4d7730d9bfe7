#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>

#include "kerf/kerf.h"

namespace kerf::bench {

/// Owns a plan. A call runs it and waits.
using Call = std::function<void()>;
using MakePlan = std::function<Call()>;

/// C = A A, for a batch of square matrices in device memory.
struct Squares {
  std::int64_t side, batch;
  double *a, *c;
};

/// y = A x, for a square CSR matrix in device memory.
struct SparseSystem {
  std::int64_t rows, nnz;
  std::int32_t *offsets, *columns;
  double *values, *x, *y;
};

/// For a cube on all ranks: from its Y to its Z pencils, and a halo of width 1.
struct GridPlans {
  MakePlan transpose, halo;
};

/// How one language asks for each family.
struct Interface {
  std::function<Call(const Squares&)> gemm;
  std::function<Call(const SparseSystem&)> spmv;
  std::function<GridPlans(std::int64_t side)> grids;
};

Interface through_c();
Interface through_cpp();
Interface through_fortran();

inline std::int64_t cells_with_halo(std::int64_t side) {
  return (side + 2) * (side + 2) * (side + 2);
}

inline void check(kerf_status status) {
  if (status != KERF_OK) throw std::runtime_error(kerf_last_error());
}

}  // namespace kerf::bench
