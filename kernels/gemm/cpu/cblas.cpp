// The CPU's baseline: what a user would write around CBLAS.

#include <cblas.h>
#include <dlfcn.h>

#include <climits>
#include <filesystem>

#include "kernels/gemm/listing.hpp"
#include "kernels/gemm/variant.hpp"
#include "kernels/integers.hpp"
#include "kernels/portable/arithmetic.hpp"

namespace kerf::gemm {
namespace {

using Index = std::int64_t;

CBLAS_TRANSPOSE transpose_of(Op op) {
  return op == Op::none ? CblasNoTrans : op == Op::transpose ? CblasTrans : CblasConjTrans;
}

/// One matrix of a problem whose sizes fit an int.
template <class T>
void call(const Problem& p, T alpha, const T* a, const T* b, T beta, T* c) {
  const auto with = [&](auto gemm, auto first_factor, auto second_factor) {
    gemm(CblasColMajor, transpose_of(p.trans_a), transpose_of(p.trans_b), p.m, p.n, p.k,
         first_factor, a, p.lda, b, p.ldb, second_factor, c, p.ldc);
  };
  if constexpr (std::is_same_v<T, f64>) with(cblas_dgemm, alpha, beta);
  if constexpr (std::is_same_v<T, f32>) with(cblas_sgemm, alpha, beta);
  if constexpr (std::is_same_v<T, c64>) with(cblas_cgemm, &alpha, &beta);
  if constexpr (std::is_same_v<T, c128>) with(cblas_zgemm, &alpha, &beta);
}

/// CBLAS has neither 16-bit types nor, in most builds, 64-bit sizes. Such problems go through
/// a workspace, block by block.
template <class T>
class Blockwise {
 public:
  Blockwise(Problem problem, Buffer workspace)
      : p_(std::move(problem)),
        m_(at_most(side, p_.m)),
        n_(at_most(side, p_.n)),
        k_(at_most(side, p_.k)),
        workspace_(std::move(workspace)) {}

  static Buffer workspace_for(const Problem& problem, const Queue& queue) {
    const Blockwise own(problem, {});
    return {queue, (own.m_ * own.k_ + own.k_ * own.n_ + own.m_ * own.n_) * Index{sizeof(Wide)}};
  }

  void operator()(Sum<T> alpha, const T* a, const T* b, Sum<T> beta, T* c) const {
    for (Index column = 0; column < p_.n; column += n_) {
      for (Index row = 0; row < p_.m; row += m_) compute(row, column, alpha, a, b, beta, c);
    }
  }

 private:
  using Wide = Sum<T>;
  static constexpr Index side = 1024;

  /// Copies a block of op(matrix) as it is stored, and returns the copy's leading dimension.
  static Index gather(Wide* to, const T* matrix, Index ld, Op op, Index row, Index column,
                      Index rows, Index columns) {
    if (op != Op::none) {
      std::swap(row, column);
      std::swap(rows, columns);
    }
    for (Index j = 0; j < columns; ++j) {
      for (Index i = 0; i < rows; ++i)
        to[i + j * rows] = widen(matrix[row + i + (column + j) * ld]);
    }
    return std::max<Index>(rows, 1);
  }

  void compute(Index row, Index column, Wide alpha, const T* a, const T* b, Wide beta, T* c) const {
    Wide* const block_a = workspace_.data<Wide>();
    Wide* const block_b = block_a + m_ * k_;
    Wide* const block_c = block_b + k_ * n_;
    Problem block = p_;
    block.ldc = block.m = at_most(m_, p_.m - row);
    block.n = at_most(n_, p_.n - column);
    if (beta != Wide{}) gather(block_c, c, p_.ldc, Op::none, row, column, block.m, block.n);
    // Once even if k is 0, which still scales C.
    for (Index l = 0; l < std::max<Index>(p_.k, 1); l += std::max<Index>(k_, 1)) {
      block.k = at_most(k_, p_.k - l);
      block.lda = gather(block_a, a, p_.lda, p_.trans_a, row, l, block.m, block.k);
      block.ldb = gather(block_b, b, p_.ldb, p_.trans_b, l, column, block.k, block.n);
      call<Wide>(block, alpha, block_a, block_b, l == 0 ? beta : factor_as<T>({1, 0}), block_c);
    }
    for (Index j = 0; j < block.n; ++j) {
      for (Index i = 0; i < block.m; ++i) {
        c[row + i + (column + j) * p_.ldc] = narrow<T>(block_c[i + j * block.m]);
      }
    }
  }

  Problem p_;
  Index m_, n_, k_;
  Buffer workspace_;
};

template <class T, class Multiply>
Plan for_each_matrix(const Problem& p, Multiply multiply) {
  return [=](const Operands& operands) {
    for (Index matrix = 0; matrix < p.batch; ++matrix) {
      multiply(factor_as<T>(operands.alpha),
               static_cast<const T*>(operands.a) + matrix * p.stride_a,
               static_cast<const T*>(operands.b) + matrix * p.stride_b, factor_as<T>(operands.beta),
               static_cast<T*>(operands.c) + matrix * p.stride_c);
    }
  };
}

/// One workspace, made for the largest sizes, serves each product that needs any.
template <class T>
Plan for_each_listed(const Problem& p, const Queue& queue) {
  const Buffer workspace = sizeof(T) > 2 ? Buffer() : Blockwise<T>::workspace_for(p, queue);
  return [=, sizes = sizes_of(p)](const Operands& x) {
    for (Index matrix = 0; matrix < p.batch; ++matrix) {
      const Problem one = single_problem(p, sizes[matrix]);
      const T* a = static_cast<const T* const*>(x.a)[matrix];
      const T* b = static_cast<const T* const*>(x.b)[matrix];
      T* c = static_cast<T**>(x.c)[matrix];
      if constexpr (sizeof(T) > 2) {
        call<T>(one, factor_as<T>(x.alpha), a, b, factor_as<T>(x.beta), c);
      } else {
        Blockwise<T>(one, workspace)(factor_as<T>(x.alpha), a, b, factor_as<T>(x.beta), c);
      }
    }
  };
}

Plan prepare(const Problem& p, const Config& /*config*/, const Queue& queue) {
  return visit(p.type, [&]<class T>(T) {
    if (p.is_listed()) return for_each_listed<T>(p, queue);
    if constexpr (sizeof(T) > 2) {
      if ((p.m | p.n | p.k | p.lda | p.ldb | p.ldc) <= INT_MAX) {
        return for_each_matrix<T>(p, [p](auto... arguments) { call<T>(p, arguments...); });
      }
    }
    return for_each_matrix<T>(p, Blockwise<T>(p, Blockwise<T>::workspace_for(p, queue)));
  });
}

/// CBLAS has no version call. The file that was loaded is named after its version.
std::string library_version() {
  static const std::string name = [] {
    Dl_info library{};
    if (dladdr(dlsym(RTLD_DEFAULT, "cblas_dgemm"), &library) == 0) return std::string("static");
    return std::filesystem::weakly_canonical(library.dli_fname).filename().string();
  }();
  return name;
}

}  // namespace

Variant vendor_variant(Scalar /*type*/) {
  return {[](const Problem&, const Queue&) { return Space(); }, prepare, library_version};
}

}  // namespace kerf::gemm
