#pragma once

#include "kernels/gemm/problem.hpp"

// Batches that are given as arrays of pointers.
namespace kerf::gemm {

/// One entry for each product. A varied batch that is known only by its key gets sizes drawn
/// evenly from 1 to its m, n and k, the same ones every time.
std::vector<Sizes> sizes_of(const Problem& problem);

/// The same, but a batch of equal products has a single entry.
std::vector<Sizes> distinct_sizes_of(Problem problem);

/// `base` gives the type, the transposes and the options. A leading dimension of 0 is a packed
/// matrix's. Throws InputError for impossible sizes.
Problem listed_problem(Problem base, std::vector<Sizes> sizes);

/// One product of the batch.
Problem single_problem(const Problem& batch, const Sizes& sizes);

/// The bytes that callers must align each matrix to. The vendors' tensor-core kernels assume 16.
inline int listed_alignment(const Problem& problem) {
  const int element = size_of(problem.type);
  return element == 2 || problem.accuracy == Accuracy::tf32 ? 16 : element;
}

}  // namespace kerf::gemm
