#pragma once

#include <array>
#include <cstdint>

#include "kernels/scalar.hpp"
#include "tuner/error.hpp"

// An application's Views and factors, for code that is compiled without Kokkos.
namespace kerf {

struct ArrayShape {
  int rank;
  std::array<std::int64_t, 3> extents, strides;

  bool operator==(const ArrayShape&) const = default;
};

struct Array {
  void* data;
  ArrayShape shape;
};

inline void require_factors_for(Scalar type, c128 alpha, c128 beta) {
  if (!is_complex_type(type) && (alpha.im != 0 || beta.im != 0)) {
    throw InputError("real matrices need a real alpha and beta");
  }
}

}  // namespace kerf
