#pragma once

// cuBLASLt and hipBLASLt under one set of names. They differ in how an algorithm is named,
// which cuda/lt_algorithm.cpp and hip/lt_algorithm.cpp supply.

#include <memory>

#include "kernels/gemm/gpu/operation.hpp"
#include "kernels/gemm/variant.hpp"

#if defined(KERF_CUDA)
#include <cublasLt.h>
#define KERF_LT(name) cublasLt##name
#define KERF_LT_CALL(name) KERF_LATE("cublasLt", CUBLAS_VER_MAJOR, cublasLt##name)
#define KERF_LT_CONSTANT(name) CUBLASLT_##name
#else
#include <hipblaslt/hipblaslt.h>
#define KERF_LT(name) hipblasLt##name
#define KERF_LT_CALL(name) hipblasLt##name
#define KERF_LT_CONSTANT(name) HIPBLASLT_##name
#endif

namespace kerf::gemm::lt {

template <class Pointer>
using Shared = std::shared_ptr<std::remove_pointer_t<Pointer>>;

/// A problem in the library's terms.
struct Description {
  Problem problem;
  KERF_LT(Handle_t) handle;
  Shared<KERF_LT(MatmulDesc_t)> product;
  Shared<KERF_LT(MatrixLayout_t)> a, b, c;
};

struct Algorithm {
  KERF_LT(MatmulAlgo_t) id{};
  std::size_t workspace_bytes = 0;
};

KERF_LT(Handle_t) handle_for(const Queue& queue);

/// The type of alpha and beta.
gpu::DataType factor_type(Scalar type);

/// Tells the library's heuristic which algorithms are of no use.
void restrict_suggestions(KERF_LT(MatmulPreference_t) preference, const Problem& problem);

Config config_of(KERF_LT(MatmulAlgo_t) id);

/// Throws Unsupported if the library has no such algorithm for the problem.
Algorithm algorithm_of(const Config& config, const Description& description);

std::string library_version();

/// Whether the library promises the same bits on every run.
extern const bool is_repeatable;

}  // namespace kerf::gemm::lt
