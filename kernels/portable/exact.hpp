#pragma once

#include <Kokkos_Core.hpp>

#include "kernels/portable/arithmetic.hpp"

// Arithmetic for references: double precision, and the sizes that error bounds are made of.
namespace kerf {

template <class T>
using Exact = std::conditional_t<is_complex<T>, c128, double>;

template <class T>
KERF_INLINE Exact<T> exact(T value) {
  if constexpr (is_complex<T>) {
    return {value.re, value.im};
  } else {
    return widen(value);
  }
}

/// For a complex number, |re| + |im|.
template <class T>
KERF_INLINE auto magnitude(T value) {
  if constexpr (is_complex<T>) {
    return magnitude(value.re) + magnitude(value.im);
  } else if constexpr (std::is_same_v<T, double>) {
    return fabs(value);
  } else {
    return fabsf(widen(value));
  }
}

/// NaN if either is.
template <class T>
KERF_INLINE double difference(T computed, Exact<T> expected) {
  if constexpr (is_complex<T>) {
    return fabs(computed.re - expected.re) + fabs(computed.im - expected.im);
  } else {
    return fabs(exact(computed) - expected);
  }
}

/// Half the distance from 1 to the next number.
template <class T>
inline constexpr double unit_roundoff = std::is_same_v<T, f16>                     ? 0x1p-11
                                        : std::is_same_v<T, bf16>                  ? 0x1p-8
                                        : sizeof(T) * (is_complex<T> ? 1 : 2) == 8 ? 0x1p-24
                                                                                   : 0x1p-53;

template <class T>
KERF_INLINE void add_atomically(T* total, T part) {
  if constexpr (is_complex<T>) {
    Kokkos::atomic_add(&total->re, part.re);
    Kokkos::atomic_add(&total->im, part.im);
  } else {
    Kokkos::atomic_add(total, part);
  }
}

/// All bits set, like the guard bands.
template <class T>
KERF_INLINE T poison() {
  if constexpr (is_complex<T>) {
    return {poison<decltype(T::re)>(), poison<decltype(T::re)>()};
  } else if constexpr (sizeof(T) == 2) {
    return {0xFFFF};
  } else {
    return bit_cast<T>(std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>{-1});
  }
}

}  // namespace kerf
