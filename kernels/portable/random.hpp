#pragma once

#include <cstdint>

#include "kernels/portable/arithmetic.hpp"

namespace kerf {

/// SplitMix64's output function (Steele, Lea and Flood, 2014).
KERF_INLINE std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

/// Uniform in [-1, 1] with every bit of the mantissa random, and a function of its arguments
/// alone. Plainer data would hide lost precision, and draws less power, so runs faster.
template <class T>
KERF_INLINE T random_value(std::uint64_t seed, std::int64_t index) {
  if constexpr (is_complex<T>) {
    using Real = decltype(T::re);
    return {random_value<Real>(seed, 2 * index), random_value<Real>(seed, 2 * index + 1)};
  } else if constexpr (std::is_same_v<T, f8>) {
    // The sign, exponent and first bits of an f16's, with the exponent's bias changed.
    const unsigned bits = random_value<f16>(seed, index).bits;
    const int size = static_cast<int>((bits & 0x7FFFU) >> 7) - 64;
    return {static_cast<std::uint8_t>((bits >> 8 & 0x80U) | (size & (size < 0 ? 7 : 0x7F)))};
  } else {
    const std::uint64_t bits = scramble(scramble(seed) + (index + 1) * 0x9E3779B97F4A7C15U);
    const double value = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
    return narrow<T>(static_cast<Sum<T>>(value));
  }
}

}  // namespace kerf
