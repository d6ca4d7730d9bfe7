#include "kernels/measure/expected.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/portable/exact.hpp"
#include "kernels/portable/launch.hpp"
#include "kernels/portable/random.hpp"

namespace kerf {
namespace {

using Index = std::int64_t;

template <class T>
struct FillRandom {
  Dense matrices;
  T* data;
  int seed;

  KERF_INLINE void operator()(Index element) const {
    const Index offset = matrices.offset_of(element);
    data[offset] = random_value<T>(seed, offset);
  }
};

template <class T>
void fill_as(const Dense& matrices, int seed, const Queue& queue) {
  Dense distinct = matrices;
  if (matrices.storage.stride == 0) distinct.batch = at_most(matrices.batch, 1);
  Kokkos::parallel_for("kerf::fill", range(queue, distinct.elements()),
                       FillRandom<T>{matrices, static_cast<T*>(matrices.data), seed});
}

template <class T>
struct StartFromResult {
  Dense matrices;
  const T* c;
  Exact<T> beta;
  Exact<T>* values;
  float* magnitudes;

  KERF_INLINE void operator()(Index element) const {
    values[element] = beta * exact(c[matrices.offset_of(element)]);
    magnitudes[element] = static_cast<float>(magnitude(values[element]));
  }
};

/// The allowed error, as a multiple of |alpha||A||B| + |beta||C|.
///
/// The worst case grows with k, and at large k would pass a matrix of zeros. But the inputs have
/// random signs, so partial sums grow as sqrt(k), their rounding errors add up to about a third
/// of a unit roundoff of |A||B| whatever k is, and 16 units are far out in the tail. TF32 is far
/// beyond that. Matrix units truncate where others round, a bias that does grow, as sqrt(k).
/// Errors of single products have the products' random signs, so their share falls as sqrt(k).
template <class T>
double relative_bound(const Roundoff& roundoff) {
  const double root = std::sqrt(static_cast<double>(std::max<Index>(roundoff.terms, 1)));
  const double bias = sizeof(T) == 2 || roundoff.truncates ? std::max(1.0, root / 16) : 1;
  return 16 * unit_roundoff<Sum<T>> * bias + roundoff.of_each_product * std::min(1.0, 8 / root);
}

template <class T>
struct Compare {
  Dense matrices;
  T* c;
  const Exact<T>* values;
  const float* magnitudes;
  double relative;

  KERF_INLINE void operator()(Index element, Index& first) const {
    T& computed = c[matrices.offset_of(element)];
    double bound = relative * magnitudes[element];
    if constexpr (sizeof(T) == 2) {
      // The rounding of the result itself, which may be subnormal.
      bound += 2 * unit_roundoff<T> * magnitude(values[element]) + 0x1p-24;
    }
    if (!(difference(computed, values[element]) <= bound)) first = at_most(first, element);
    computed = poison<T>();
  }
};

}  // namespace

void fill_random(const Dense& matrices, int seed, const Queue& queue) {
  visit(matrices.type, [&](auto element) { fill_as<decltype(element)>(matrices, seed, queue); });
}

void fill_random_f8(const Dense& matrices, int seed, const Queue& queue) {
  fill_as<f8>(matrices, seed, queue);
}

Expected::Expected(const Dense& result, c128 beta, Roundoff roundoff, const Queue& queue)
    : result_(result),
      roundoff_(roundoff),
      queue_(queue),
      values_(queue, (bytes_per_element(result.type) - 4) * result.elements()),
      magnitudes_(queue, 4 * result.elements()) {
  if (result.elements() == 0) return;
  queue.fill(values_.data(), 0, values_.bytes());
  queue.fill(magnitudes_.data(), 0, magnitudes_.bytes());
  if (is_zero(beta)) return;
  visit(result.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::reference", range(queue, result.elements()),
        StartFromResult<T>{result, static_cast<const T*>(result.data), factor_as<Exact<T>>(beta),
                           values_.data<Exact<T>>(), magnitudes()});
  });
}

std::optional<Index> Expected::first_mismatch_then_poison() const {
  Index first = 0;
  visit(result_.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_reduce(
        "kerf::compare", range(queue_, result_.elements()),
        Compare<T>{result_, static_cast<T*>(result_.data), values_.data<Exact<T>>(), magnitudes(),
                   relative_bound<T>(roundoff_)},
        Kokkos::Min<Index>(first));
  });
  return first < result_.elements() ? std::optional(first) : std::nullopt;
}

}  // namespace kerf
