#include "kernels/gemm/reference.hpp"

#include "kernels/portable/exact.hpp"
#include "kernels/portable/launch.hpp"

// Shares no indexing with the variants, so that a fault in theirs cannot hide here as well.
namespace kerf::gemm {
namespace {

using Index = std::int64_t;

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

}  // namespace

Expected reference(const Problem& problem, const Operands& operands, const Queue& queue) {
  Expected expected({problem.type, problem.c(), problem.batch, operands.c}, operands.beta,
                    problem.k, queue);
  visit(problem.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::reference", range(queue, AddProducts<T>::items(problem)),
        AddProducts<T>{problem, static_cast<const T*>(operands.a),
                       static_cast<const T*>(operands.b), factor_as<Exact<T>>(operands.alpha),
                       expected.values().data<Exact<T>>(), expected.magnitudes()});
  });
  return expected;
}

}  // namespace kerf::gemm
