#pragma once

#include "kernels/integers.hpp"
#include "kernels/scalar.hpp"

#define KERF_INLINE KERF_ANYWHERE __attribute__((always_inline)) inline

// A register array that is indexed at run time moves to memory, so its loops must unroll.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KERF_UNROLL _Pragma("unroll")
#define KERF_KEEP_ROLLED _Pragma("unroll 1")
#else
#define KERF_UNROLL
#define KERF_KEEP_ROLLED
#endif

namespace kerf {

template <class To, class From>
KERF_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

template <class T>
KERF_INLINE T widen(T value) {
  return value;
}

KERF_INLINE float widen(bf16 value) { return bit_cast<float>(std::uint32_t{value.bits} << 16); }

KERF_INLINE float widen(f16 value) {
#if defined(__CUDA_ARCH__)
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
  return wide;
#elif defined(__HIP_DEVICE_COMPILE__)
  return bit_cast<_Float16>(value);
#else
  const std::uint32_t sign = (value.bits & 0x8000U) << 16;
  const std::uint32_t rest = (value.bits & 0x7FFFU) << 13;
  if (rest >= 0x7C00U << 13) return bit_cast<float>(sign | rest | 0x7F800000U);
  return bit_cast<float>(sign | rest) * 0x1p112F;
#endif
}

KERF_INLINE float widen(f8 value) {
  const std::uint32_t sign = (value.bits & 0x80U) << 24;
  const std::uint32_t rest = value.bits & 0x7FU;
  return bit_cast<float>(sign | (rest == 0x7F ? 0x7FC00000U : rest << 20)) * 0x1p120F;
}

/// Rounds to nearest, ties to even.
template <class T>
KERF_INLINE T narrow(Sum<T> value) {
  return value;
}

template <>
KERF_INLINE bf16 narrow<bf16>(float value) {
  const auto bits = bit_cast<std::uint32_t>(value);
  if ((bits & 0x7FFFFFFFU) > 0x7F800000U) return {0x7FFF};
  return {static_cast<std::uint16_t>((bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16)};
}

template <>
KERF_INLINE f16 narrow<f16>(float value) {
#if defined(__CUDA_ARCH__)
  f16 half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
  return half;
#elif defined(__HIP_DEVICE_COMPILE__)
  return bit_cast<f16>(static_cast<_Float16>(value));
#else
  const std::uint32_t sign = bit_cast<std::uint32_t>(value) >> 16 & 0x8000U;
  const std::uint32_t bits = bit_cast<std::uint32_t>(value) & 0x7FFFFFFFU;
  const auto size = bit_cast<float>(bits);
  std::uint32_t rest = 0x7FFF;
  if (size < 0x1p-14F) {
    // Floats near one half are spaced like subnormal halves, so the addition does the rounding.
    rest = bit_cast<std::uint32_t>(size + 0.5F) - bit_cast<std::uint32_t>(0.5F);
  } else if (size < 0x1p16F) {
    rest = (bits - (112U << 23) + 0xFFFU + (bits >> 13 & 1U)) >> 13;
  } else if (bits <= 0x7F800000U) {
    rest = 0x7C00;
  }
  return {static_cast<std::uint16_t>(sign | rest)};
#endif
}

template <class Real>
KERF_INLINE Complex<Real> operator+(Complex<Real> left, Complex<Real> right) {
  return {left.re + right.re, left.im + right.im};
}

template <class Real>
KERF_INLINE Complex<Real> operator*(Complex<Real> left, Complex<Real> right) {
  return {left.re * right.re - left.im * right.im, left.re * right.im + left.im * right.re};
}

/// sum += left * right, in a form that compilers fuse.
template <class T>
KERF_INLINE void add_product(T& sum, T left, T right) {
  if constexpr (is_complex<T>) {
    sum.re += left.re * right.re;
    sum.re -= left.im * right.im;
    sum.im += left.re * right.im;
    sum.im += left.im * right.re;
  } else {
    sum += left * right;
  }
}

template <class T>
KERF_INLINE bool is_nonzero(T value) {
  if constexpr (is_complex<T>) {
    return value.re != 0 || value.im != 0;
  } else {
    return value != 0;
  }
}

template <class T>
KERF_INLINE T conjugate_if([[maybe_unused]] bool wanted, T value) {
  if constexpr (is_complex<T>) value.im = wanted ? -value.im : value.im;
  return value;
}

}  // namespace kerf
