// A GPU's baseline: the plain cuBLAS or hipBLAS call.

#include "kernels/gemm/gpu/listed_blas.hpp"
#include "kernels/gemm/gpu/operation.hpp"
#include "kernels/gemm/variant.hpp"

namespace kerf::gemm {
namespace {

Plan prepare(const Problem& p, const Config& /*config*/, const Queue& queue) {
  if (p.is_listed()) return plan_vendors_listed(p, queue);
  const auto handle = gpu::blas_handle(queue, p.deterministic);
  const auto type = gpu::data_type(p.type);
  const auto compute = compute_type_of(p);
  const auto op_a = operation_of(p.trans_a);
  const auto op_b = operation_of(p.trans_b);
  return [=](const Operands& x) {
    const gpu::Factor alpha(p.type, x.alpha);
    const gpu::Factor beta(p.type, x.beta);
    constexpr auto algorithm = KERF_BLAS_CONSTANT(GEMM_DEFAULT);
    queue.activate();
    gpu::check(p.batch == 1
                   ? KERF_BLAS_CALL(GemmEx_64)(handle, op_a, op_b, p.m, p.n, p.k, alpha.address(),
                                               x.a, type, p.lda, x.b, type, p.ldb, beta.address(),
                                               x.c, type, p.ldc, compute, algorithm)
                   : KERF_BLAS_CALL(GemmStridedBatchedEx_64)(
                         handle, op_a, op_b, p.m, p.n, p.k, alpha.address(), x.a, type, p.lda,
                         p.stride_a, x.b, type, p.ldb, p.stride_b, beta.address(), x.c, type, p.ldc,
                         p.stride_c, p.batch, compute, algorithm),
               "the vendor's GEMM");
  };
}

std::string library_version() {
#if defined(KERF_CUDA)
  const auto part = [](libraryPropertyType which) {
    int number = 0;
    gpu::check(KERF_BLAS_CALL(GetProperty)(which, &number), "asking for cuBLAS's version");
    return std::to_string(number);
  };
  return "cuBLAS " + part(MAJOR_VERSION) + "." + part(MINOR_VERSION) + "." + part(PATCH_LEVEL);
#else
  // hipBLAS has no version call; it is released together with the runtime.
  int version = 0;
  gpu::check(hipRuntimeGetVersion(&version), "asking for HIP's version");
  return "hipBLAS of HIP " + std::to_string(version);
#endif
}

}  // namespace

Variant vendor_variant(Scalar /*type*/) {
  return {[](const Problem&, const Queue&) { return Space(); }, prepare, library_version};
}

}  // namespace kerf::gemm
