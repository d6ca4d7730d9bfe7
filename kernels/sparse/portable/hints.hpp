#pragma once

#include "kernels/portable/arithmetic.hpp"

// What NVIDIA's compiler must be told, for kernels that are short of registers. Elsewhere these do
// nothing.
namespace kerf::sparse {

/// By a whole warp. Left alone, the compiler puts loads off, and they then wait for each other.
KERF_INLINE void keep_loads_in_order() {
#if defined(__CUDA_ARCH__)
  __syncwarp();
#endif
}

/// Or the compiler works it out from its parts again at each use.
template <class T>
KERF_INLINE const T* settled(const T* pointer) {
#if defined(__CUDA_ARCH__)
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

KERF_INLINE unsigned settled(unsigned number) {
#if defined(__CUDA_ARCH__)
  asm("" : "+r"(number));
#endif
  return number;
}

/// Last in a kernel. Kokkos gives each team of a parallel_for its own block, but wraps it in a loop
/// over teams, for which the compiler holds registers.
KERF_INLINE void end_thread() {
#if defined(__CUDA_ARCH__)
  asm volatile("exit;");
  __builtin_unreachable();
#endif
}

}  // namespace kerf::sparse
