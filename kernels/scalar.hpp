#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

// The element types, as they lie in memory. portable/arithmetic.hpp computes with them.
namespace kerf {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  bool operator==(const Complex&) const = default;
};

using f64 = double;
using f32 = float;
using c64 = Complex<float>;
using c128 = Complex<double>;

/// IEEE binary16.
struct f16 {
  std::uint16_t bits;
};

/// The upper half of a float.
struct bf16 {
  std::uint16_t bits;
};

/// OCP e4m3, which has NaN and no infinity. Only a GEMM's inputs have it.
struct f8 {
  std::uint8_t bits;
};

template <class T>
inline constexpr bool is_complex = std::is_same_v<T, c64> || std::is_same_v<T, c128>;

/// The type in which products of T are summed.
template <class T>
using Sum = std::conditional_t<sizeof(T) == 2, float, T>;

enum class Scalar { f64, f32, f16, bf16, c64, c128 };

inline constexpr std::array all_scalars{Scalar::f64,  Scalar::f32, Scalar::f16,
                                        Scalar::bf16, Scalar::c64, Scalar::c128};

/// Calls `visitor` with a value of the element type.
template <class Visitor>
constexpr auto visit(Scalar scalar, Visitor&& visitor) {
  switch (scalar) {
    case Scalar::f64: return visitor(f64{});
    case Scalar::f32: return visitor(f32{});
    case Scalar::f16: return visitor(f16{});
    case Scalar::bf16: return visitor(bf16{});
    case Scalar::c64: return visitor(c64{});
    default: return visitor(c128{});
  }
}

constexpr std::string_view to_text(Scalar scalar) {
  constexpr std::array<std::string_view, 6> names{"f64", "f32", "f16", "bf16", "c64", "c128"};
  return names[static_cast<int>(scalar)];
}

constexpr int size_of(Scalar scalar) {
  return visit(scalar, [](auto element) { return int{sizeof(element)}; });
}

constexpr int size_of_sum(Scalar scalar) { return size_of(scalar) == 2 ? 4 : size_of(scalar); }

constexpr bool is_complex_type(Scalar scalar) {
  return scalar == Scalar::c64 || scalar == Scalar::c128;
}

/// A factor such as alpha, in the type that sums of T have.
template <class T>
constexpr Sum<T> factor_as(c128 factor) {
  if constexpr (is_complex<T>) {
    using Real = decltype(T::re);
    return {static_cast<Real>(factor.re), static_cast<Real>(factor.im)};
  } else {
    return static_cast<Sum<T>>(factor.re);
  }
}

constexpr bool is_zero(c128 factor) { return factor.re == 0 && factor.im == 0; }

}  // namespace kerf
