#include "kernels/gemm/gpu/listed_blas.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/gemm/gpu/operation.hpp"
#include "kernels/gemm/listing.hpp"
#include "kernels/gemm/portable/listed.hpp"

namespace kerf::gemm {
namespace {

/// Runs of neighbouring products with equal sizes.
struct Groups {
  std::vector<int> m, n, k, lda, ldb, ldc, count;

  explicit Groups(const Problem& problem) {
    const std::vector<Sizes> all = distinct_sizes_of(problem);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i > 0 && all[i] == all[i - 1]) {
        ++count.back();
        continue;
      }
      m.push_back(all[i].m);
      n.push_back(all[i].n);
      k.push_back(all[i].k);
      lda.push_back(all[i].lda);
      ldb.push_back(all[i].ldb);
      ldc.push_back(all[i].ldc);
      count.push_back(all.size() == 1 ? static_cast<int>(problem.batch) : 1);
    }
  }
};

Plan call_for_each(const Problem& p, const Groups& g, const Queue& queue) {
  const auto handle = gpu::blas_handle(queue, p.deterministic);
  const auto type = gpu::data_type(p.type);
  // cuBLAS refuses a complex batch with k = 0.
  const Plan scale_empty =
      std::count(g.k.begin(), g.k.end(), 0) > 0 ? plan_scaling_listed(p, 0, queue) : Plan();
  return [=](const Operands& x) {
    const gpu::Factor alpha(p.type, x.alpha);
    const gpu::Factor beta(p.type, x.beta);
    if (scale_empty) scale_empty(x);
    queue.activate();
    for (std::size_t i = 0, first = 0; i < g.count.size(); first += g.count[i++]) {
      if (std::min({g.m[i], g.n[i], g.k[i]}) == 0) continue;
      const auto from = [&](const void* array) {
        return static_cast<const void**>(const_cast<void*>(array)) + first;
      };
      gpu::check(KERF_BLAS_CALL(GemmBatchedEx_64)(
                     handle, operation_of(p.trans_a), operation_of(p.trans_b), g.m[i], g.n[i],
                     g.k[i], alpha.address(), from(x.a), type, g.lda[i], from(x.b), type, g.ldb[i],
                     beta.address(), static_cast<void**>(x.c) + first, type, g.ldc[i], g.count[i],
                     compute_type_of(p), KERF_BLAS_CONSTANT(GEMM_DEFAULT)),
                 "the vendor's batched GEMM");
    }
  };
}

#if defined(KERF_CUDA) && CUDART_VERSION >= 12050
#define KERF_HAS_GROUPED_GEMM

Plan call_once(const Problem& p, const Groups& g, const Queue& queue) {
  const auto handle = gpu::blas_handle(queue, p.deterministic);
  const auto type = gpu::data_type(p.type);
  const std::size_t groups = g.count.size();
  const std::size_t bytes = size_of_sum(p.type);
  const std::vector op_a(groups, operation_of(p.trans_a));
  const std::vector op_b(groups, operation_of(p.trans_b));
  return [=, alphas = std::vector<char>(groups * bytes),
          betas = std::vector<char>(groups * bytes)](const Operands& x) mutable {
    const gpu::Factor alpha(p.type, x.alpha);
    const gpu::Factor beta(p.type, x.beta);
    for (std::size_t at = 0; at < alphas.size(); at += bytes) {
      std::memcpy(&alphas[at], alpha.address(), bytes);
      std::memcpy(&betas[at], beta.address(), bytes);
    }
    queue.activate();
    gpu::check(KERF_BLAS_CALL(GemmGroupedBatchedEx)(
                   handle, op_a.data(), op_b.data(), g.m.data(), g.n.data(), g.k.data(),
                   alphas.data(), static_cast<const void* const*>(x.a), type, g.lda.data(),
                   static_cast<const void* const*>(x.b), type, g.ldb.data(), betas.data(),
                   static_cast<void* const*>(x.c), type, g.ldc.data(), static_cast<int>(groups),
                   g.count.data(), compute_type_of(p)),
               "the vendor's grouped GEMM");
  };
}
#endif

}  // namespace

Plan plan_vendors_listed(const Problem& problem, const Queue& queue) {
  const Groups groups(problem);
#if defined(KERF_HAS_GROUPED_GEMM)
  if (groups.count.size() > 1 && !is_complex_type(problem.type))
    return call_once(problem, groups, queue);
#endif
  return call_for_each(problem, groups, queue);
}

}  // namespace kerf::gemm
