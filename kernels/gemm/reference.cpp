#include "kernels/gemm/reference.hpp"

#include "kernels/gemm/listing.hpp"
#include "kernels/portable/exact.hpp"
#include "kernels/portable/launch.hpp"

// Shares no indexing with the variants, so that a fault in theirs cannot hide here as well.
namespace kerf::gemm {
namespace {

using Index = std::int64_t;

template <class T>
KERF_INLINE T element(const T* matrix, Index ld, Op op, Index row, Index column) {
  return conjugate_if(op == Op::adjoint,
                      op == Op::none ? matrix[row + column * ld] : matrix[column + row * ld]);
}

/// What a kernel needs of a Problem.
struct Strided {
  Index m, n, k, lda, ldb, stride_a, stride_b;
  Op trans_a, trans_b;
};

/// Each item adds one stretch of k to one block of C: enough items for any shape, and few
/// enough loads that the largest products take a fraction of a second.
template <class Result, class T>
struct AddProducts {
  static constexpr int block = 4;
  static constexpr Index stretch = built_for_gpu ? 1024 : 256;

  Strided p;
  const T* a;
  const T* b;
  Exact<Result> alpha;
  Exact<Result>* values;
  float* magnitudes;

  static Index items(const Problem& p) {
    return ceil_div(p.m, block) * ceil_div(p.n, block) * ceil_div(p.k, stretch) * p.batch;
  }

  KERF_INLINE void operator()(Index item) const {
    const Index row = block * peel(item, ceil_div(p.m, block));
    const Index column = block * peel(item, ceil_div(p.n, block));
    const Index first = stretch * peel(item, ceil_div(p.k, stretch));
    const Index matrix = item;
    Exact<Result> sums[block][block] = {};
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

/// An item for each element of a batch that is given by pointers.
template <class T>
struct AddListedProducts {
  const Sizes* sizes;
  const Index* ends;  ///< Of each product's elements.
  Index batch;
  Op trans_a, trans_b;
  const T* const* a;
  const T* const* b;
  Exact<T> alpha;
  Exact<T>* values;
  float* magnitudes;

  KERF_INLINE void operator()(Index item) const {
    const Index matrix = count_while(batch, [&](Index i) { return ends[i] <= item; });
    const Sizes own = sizes[matrix];
    Index column = item - (matrix == 0 ? 0 : ends[matrix - 1]);
    const Index row = peel(column, own.m);
    Exact<T> sum{};
    double size = 0;
    for (Index l = 0; l < own.k; ++l) {
      const T left = element(a[matrix], own.lda, trans_a, row, l);
      const T right = element(b[matrix], own.ldb, trans_b, l, column);
      add_product(sum, exact(left), exact(right));
      size += magnitude(left) * magnitude(right);
    }
    add_product(values[item], alpha, sum);
    magnitudes[item] += static_cast<float>(magnitude(alpha) * size);
  }
};

Roundoff roundoff_of(const Problem& problem) {
  // Hopper adds f8 products in 14 bits, and TF32 may cut each factor to 11.
  if (problem.has_f8_inputs) return {problem.k, 0x1p-10};
  if (problem.accuracy == Accuracy::tf32) return {problem.k, 0x1p-9, true};
  return {problem.k, problem.accuracy == Accuracy::split ? 0x1p-19 : 0};
}

template <class Result, class T>
void add_products(const Problem& p, const Operands& operands, const Expected& expected,
                  const Queue& queue) {
  Kokkos::parallel_for("kerf::reference", range(queue, AddProducts<Result, T>::items(p)),
                       AddProducts<Result, T>{{p.m, p.n, p.k, p.lda, p.ldb, p.stride_a, p.stride_b,
                                               p.trans_a, p.trans_b},
                                              static_cast<const T*>(operands.a),
                                              static_cast<const T*>(operands.b),
                                              factor_as<Exact<Result>>(operands.alpha),
                                              expected.values().data<Exact<Result>>(),
                                              expected.magnitudes()});
}

}  // namespace

Expected reference(const Problem& problem, const Operands& operands, const Queue& queue) {
  Expected expected({problem.type, problem.c(), problem.batch, operands.c}, operands.beta,
                    roundoff_of(problem), queue);
  if (problem.has_f8_inputs) {
    add_products<bf16, f8>(problem, operands, expected, queue);
  } else {
    visit(problem.type,
          [&]<class T>(T) { add_products<T, T>(problem, operands, expected, queue); });
  }
  return expected;
}

Expected listed_reference(const Problem& problem, const Operands& operands, const Dense& result,
                          const Queue& queue) {
  Expected expected(result, operands.beta, roundoff_of(problem), queue);
  const std::vector<Sizes> sizes = sizes_of(problem);
  std::vector<Index> ends;
  ends.reserve(sizes.size());
  for (const Sizes& own : sizes)
    ends.push_back((ends.empty() ? 0 : ends.back()) + Index{own.m} * own.n);
  const Buffer device_sizes = copy_to_device(sizes, queue);
  const Buffer device_ends = copy_to_device(ends, queue);
  visit(problem.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::reference", range(queue, result.elements()),
        AddListedProducts<T>{
            device_sizes.data<Sizes>(), device_ends.data<Index>(), problem.batch, problem.trans_a,
            problem.trans_b, static_cast<const T* const*>(operands.a),
            static_cast<const T* const*>(operands.b), factor_as<Exact<T>>(operands.alpha),
            expected.values().data<Exact<T>>(), expected.magnitudes()});
  });
  queue.wait();
  return expected;
}

}  // namespace kerf::gemm
