#pragma once

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// C and its factors, for kernels of real types.
struct Result {
  void* c;
  std::int64_t ld, stride;
  int m, n;
  double alpha, beta;

  static Result of(const Problem& problem, const Operands& operands) {
    return {operands.c,
            problem.ldc,
            problem.stride_c,
            static_cast<int>(problem.m),
            static_cast<int>(problem.n),
            operands.alpha.re,
            operands.beta.re};
  }
};

}  // namespace kerf::gemm
