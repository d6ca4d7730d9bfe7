#pragma once

#include <Kokkos_Core.hpp>
#include <complex>

#include "kernels/array.hpp"
#include "kernels/runtime/execution_space.hpp"

// The Views, element types and factors that plans take from applications.
namespace kerf {

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_same_v<T, double>) {
    return Scalar::f64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Scalar::f32;
  } else if constexpr (is_one_of<T, c128, Kokkos::complex<double>, std::complex<double>>) {
    return Scalar::c128;
  } else if constexpr (is_one_of<T, c64, Kokkos::complex<float>, std::complex<float>>) {
    return Scalar::c64;
    // Where Kokkos has no 16-bit types, its names for them mean float and were matched above.
  } else if constexpr (is_one_of<T, f16, Kokkos::Experimental::half_t>) {
    return Scalar::f16;
  } else {
#if KOKKOS_VERSION >= 30600
    static_assert(is_one_of<T, bf16, Kokkos::Experimental::bhalf_t>, "unsupported element type");
#else
    static_assert(std::is_same_v<T, bf16>, "unsupported element type");
#endif
    return Scalar::bf16;
  }
}

template <class Output, class... Inputs>
constexpr Scalar scalar_of_views() {
  using Element = typename Output::value_type;
  static_assert((std::is_same_v<typename Inputs::non_const_value_type, Element> && ...),
                "the Views must have one element type, and the output must not be const");
  return scalar_of<Element>();
}

template <class View>
Array array_of(const View& view) {
  constexpr int rank = View::traits::rank;
  static_assert(rank >= 1 && rank <= 3, "kerf takes Views of rank 1 to 3");
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible,
                "the Views must be in memory that the default execution space can reach");
  Array array{const_cast<typename View::non_const_value_type*>(view.data()), {rank, {}, {}}};
  for (int i = 0; i < rank; ++i) {
    array.shape.extents[i] = static_cast<std::int64_t>(view.extent(i));
    array.shape.strides[i] = static_cast<std::int64_t>(view.stride(i));
  }
  return array;
}

/// The elements of a View that a plan for T takes as plain memory.
template <class T, class View>
std::int64_t contiguous_size(const View& view) {
  static_assert(std::is_same_v<typename View::non_const_value_type, T>, "not the plan's type");
  static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible,
                "the Views must be in memory that the default execution space can reach");
  if (!view.span_is_contiguous() ||
      reinterpret_cast<std::uintptr_t>(view.data()) % sizeof(T) != 0) {
    throw InputError("a View is not contiguous, or not aligned to its elements' size");
  }
  return static_cast<std::int64_t>(view.span());
}

/// Alpha or beta, from any real or complex number.
struct Factor {
  Factor(double real) : value{real, 0} {}

  template <class Number>
  requires requires(Number number) { number.imag(); }
  Factor(const Number& number) : value{number.real(), number.imag()} {}

  c128 value;
};

}  // namespace kerf
