#pragma once

#include "kernels/sparse/variant.hpp"

// Passes over a CSR structure in device memory that several variants need.
namespace kerf::sparse {

/// Waits for the device.
Survey survey_on_device(const Csr& csr, const Queue& queue);

/// The rows with more than `longest` entries, in order, as 32-bit numbers.
Buffer rows_longer_than(int longest, const Problem& problem, const Queue& queue);

/// A structure whose offsets and columns have one width, as vendors' libraries need. It points to
/// the caller's arrays where it can.
struct UniformIndices {
  UniformIndices(const Csr& csr, const Queue& queue);

  bool is_wide;
  const void* offsets;
  const void* columns;
  Buffer converted;
};

/// The row of each entry, in 32 bits.
Buffer rows_of_entries(const Csr& csr, const Queue& queue);

/// Y = beta Y.
void scale_y(const Problem& problem, const Operands& operands, const Queue& queue);

}  // namespace kerf::sparse
