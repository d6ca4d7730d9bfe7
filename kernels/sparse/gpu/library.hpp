#pragma once

// cuSPARSE, and rocSPARSE behind hipSPARSE, under one set of names.

#include <memory>

#include "kernels/runtime/gpu/blas.hpp"
#include "kernels/sparse/variant.hpp"

#if defined(KERF_CUDA)
#include <cusparse.h>
#define KERF_SPARSE(name) cusparse##name
#define KERF_SPARSE_CALL(name) KERF_LATE("cusparse", CUSPARSE_VER_MAJOR, cusparse##name)
#define KERF_SPARSE_CONSTANT(name) CUSPARSE_##name
#else
#include <hipsparse/hipsparse.h>
#define KERF_SPARSE(name) hipsparse##name
#define KERF_SPARSE_CALL(name) hipsparse##name
#define KERF_SPARSE_CONSTANT(name) HIPSPARSE_##name
#endif

namespace kerf::sparse::library {

using Matrix = KERF_SPARSE(SpMatDescr_t);

/// A matrix in one of the library's formats, with an algorithm for it.
struct Format {
  /// Makes a new descriptor, and keeps the arrays alive.
  std::function<KERF_SPARSE(Status_t)(Matrix*)> describe;
  KERF_SPARSE(SpMVAlg_t) for_vectors;
  KERF_SPARSE(SpMMAlg_t) for_matrices;
  bool has_own_values = false;
  /// Given an even number of row-major columns it loads packs, however the rows are aligned.
  bool assumes_packed_rows = false;
};

/// Preprocesses the matrix, and returns the run of a Plan.
std::function<void(const Operands&)> prepare(const Problem& problem, const Format& format,
                                             const Queue& queue);

std::string version();

}  // namespace kerf::sparse::library
