#pragma once

#include <type_traits>

#if defined(__CUDACC__) || defined(__HIP__)
#define KERF_ANYWHERE __attribute__((host, device))
#else
#define KERF_ANYWHERE
#endif

// Index arithmetic for host and device code alike. The first argument sets the type.
namespace kerf {

template <class T>
KERF_ANYWHERE constexpr T ceil_div(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
KERF_ANYWHERE constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// The smaller of the two, in the type of `limit`.
template <class Limit, class T>
KERF_ANYWHERE constexpr Limit at_most(Limit limit, T value) {
  return value < limit ? static_cast<Limit>(value) : limit;
}

/// How many of 0 to `count` - 1 pass a test that, once failed, fails from there on.
template <class T, class Test>
KERF_ANYWHERE T count_while(T count, const Test& passes) {
  T low = 0;
  while (low < count) {
    const T middle = low + (count - low) / 2;
    if (passes(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// Splits off the fastest coordinate of a linear index and returns it.
template <class T>
KERF_ANYWHERE constexpr T peel(T& index, std::type_identity_t<T> extent) {
  const T rest = index / extent;
  const T coordinate = index - rest * extent;
  index = rest;
  return coordinate;
}

}  // namespace kerf
