#include "kernels/gemm/reference.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/integers.hpp"
#include "kernels/portable/exact.hpp"
#include "kernels/portable/launch.hpp"
#include "kernels/portable/random.hpp"

// Shares no indexing with the variants, so that a fault in theirs cannot hide here as well.
namespace kerf::gemm {
namespace {

using Index = std::int64_t;

Index elements_of_c(const Problem& problem) { return problem.m * problem.n * problem.batch; }

KERF_INLINE Index offset_of(const Storage& storage, Index element) {
  const Index row = peel(element, storage.rows);
  const Index column = peel(element, storage.columns);
  return row + column * storage.ld + element * storage.stride;
}

template <class T>
struct FillRandom {
  Storage storage;
  T* data;
  int seed;

  KERF_INLINE void operator()(Index element) const {
    const Index offset = offset_of(storage, element);
    data[offset] = random_value<T>(seed, offset);
  }
};

template <class T>
struct StartFromC {
  Storage storage;
  const T* c;
  Exact<T> beta;
  Exact<T>* values;
  float* magnitudes;

  KERF_INLINE void operator()(Index element) const {
    values[element] = beta * exact(c[offset_of(storage, element)]);
    magnitudes[element] = static_cast<float>(magnitude(values[element]));
  }
};

/// Each item adds one stretch of k to one block of C: enough items for any shape, and few
/// enough loads that the largest products take a fraction of a second.
template <class T>
struct AddProducts {
  static constexpr int block = 4;
  static constexpr Index stretch = built_for_gpu ? 1024 : 256;

  Problem p;
  const T* a;
  const T* b;
  Exact<T> alpha;
  Exact<T>* values;
  float* magnitudes;

  static Index items(const Problem& p) {
    return ceil_div(p.m, block) * ceil_div(p.n, block) * ceil_div(p.k, stretch) * p.batch;
  }

  KERF_INLINE static T element(const T* matrix, Index ld, Op op, Index row, Index column) {
    return conjugate_if(op == Op::adjoint,
                        op == Op::none ? matrix[row + column * ld] : matrix[column + row * ld]);
  }

  KERF_INLINE void operator()(Index item) const {
    const Index row = block * peel(item, ceil_div(p.m, block));
    const Index column = block * peel(item, ceil_div(p.n, block));
    const Index first = stretch * peel(item, ceil_div(p.k, stretch));
    const Index matrix = item;
    Exact<T> sums[block][block] = {};
    float sizes[block][block] = {};
    for (Index l = first; l < at_most(p.k, first + stretch); ++l) {
      T left[block];
      T right[block];
      KERF_UNROLL
      for (int i = 0; i < block; ++i) {
        left[i] = element(a + matrix * p.stride_a, p.lda, p.trans_a, at_most(p.m - 1, row + i), l);
        right[i] =
            element(b + matrix * p.stride_b, p.ldb, p.trans_b, l, at_most(p.n - 1, column + i));
      }
      KERF_UNROLL
      for (int j = 0; j < block; ++j) {
        KERF_UNROLL
        for (int i = 0; i < block; ++i) {
          add_product(sums[j][i], exact(left[i]), exact(right[j]));
          sizes[j][i] +=
              static_cast<float>(magnitude(left[i])) * static_cast<float>(magnitude(right[j]));
        }
      }
    }
    KERF_UNROLL
    for (int j = 0; j < block; ++j) {
      KERF_UNROLL
      for (int i = 0; i < block; ++i) {
        if (row + i >= p.m || column + j >= p.n) continue;
        const Index at = row + i + p.m * (column + j + p.n * matrix);
        add_atomically(values + at, alpha * sums[j][i]);
        add_atomically(magnitudes + at, static_cast<float>(magnitude(alpha)) * sizes[j][i]);
      }
    }
  }
};

/// The allowed error, as a multiple of |alpha||A||B| + |beta||C|.
///
/// The worst case grows with k, and at large k would pass a matrix of zeros. But the inputs have
/// random signs, so partial sums grow as sqrt(k), their rounding errors add up to about a third
/// of a unit roundoff of |A||B| whatever k is, and 16 units are far out in the tail. TF32 is far
/// beyond that. Matrix units truncate where others round, a bias that does grow, as sqrt(k).
template <class T>
double relative_bound(Index k) {
  const double bias = sizeof(T) == 2 ? std::max(1.0, std::sqrt(static_cast<double>(k)) / 16) : 1;
  return 16 * unit_roundoff<Sum<T>> * bias;
}

template <class T>
struct Compare {
  Storage storage;
  T* c;
  const Exact<T>* values;
  const float* magnitudes;
  double relative;

  KERF_INLINE void operator()(Index element, Index& first) const {
    T& computed = c[offset_of(storage, element)];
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

void fill_random(const Problem& problem, const Storage& storage, void* data, int seed,
                 const Queue& queue) {
  const Index matrices = storage.stride == 0 ? at_most(problem.batch, 1) : problem.batch;
  visit(problem.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for("kerf::fill", range(queue, storage.rows * storage.columns * matrices),
                         FillRandom<T>{storage, static_cast<T*>(data), seed});
  });
}

Index Reference::bytes(const Problem& problem) {
  return elements_of_c(problem) * (is_complex_type(problem.type) ? 20 : 12);
}

Reference::Reference(const Problem& problem, const Operands& operands, const Queue& queue)
    : problem_(problem),
      queue_(queue),
      values_(queue, bytes(problem) - 4 * elements_of_c(problem)),
      magnitudes_(queue, 4 * elements_of_c(problem)) {
  if (elements_of_c(problem) == 0) return;
  queue.fill(values_.data(), 0, values_.bytes());
  queue.fill(magnitudes_.data(), 0, magnitudes_.bytes());
  visit(problem.type, [&](auto element) {
    using T = decltype(element);
    auto* values = values_.data<Exact<T>>();
    auto* magnitudes = magnitudes_.data<float>();
    if (!is_zero(operands.beta)) {
      Kokkos::parallel_for("kerf::reference", range(queue, elements_of_c(problem)),
                           StartFromC<T>{problem.c(), static_cast<const T*>(operands.c),
                                         factor_as<Exact<T>>(operands.beta), values, magnitudes});
    }
    Kokkos::parallel_for("kerf::reference", range(queue, AddProducts<T>::items(problem)),
                         AddProducts<T>{problem, static_cast<const T*>(operands.a),
                                        static_cast<const T*>(operands.b),
                                        factor_as<Exact<T>>(operands.alpha), values, magnitudes});
  });
}

std::optional<Index> Reference::first_mismatch_then_poison(void* c) const {
  Index first = 0;
  visit(problem_.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_reduce("kerf::compare", range(queue_, elements_of_c(problem_)),
                            Compare<T>{problem_.c(), static_cast<T*>(c), values_.data<Exact<T>>(),
                                       magnitudes_.data<float>(), relative_bound<T>(problem_.k)},
                            Kokkos::Min<Index>(first));
  });
  return first < elements_of_c(problem_) ? std::optional(first) : std::nullopt;
}

}  // namespace kerf::gemm
