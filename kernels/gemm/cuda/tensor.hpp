#pragma once

#include <cuda.h>

#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {

/// Matrices as Hopper's copy engine addresses them, in boxes. It reads zeros past their edges.
struct Tensor {
  Storage storage;
  std::int64_t matrices;
  int element_bytes;
  int box_rows, box_columns;
  bool is_swizzled;

  /// The thread must have activated the device. Throws Unsupported if the engine cannot.
  void describe(CUtensorMap& map, const void* data) const;
};

/// A plan describes these when it is made, so that a refusal comes then, and not from a run.
inline Operands stand_in_operands() {
  alignas(16) static char nothing;
  return {{}, &nothing, &nothing, {}, &nothing};
}

}  // namespace kerf::gemm
