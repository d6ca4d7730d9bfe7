#include <algorithm>
#include <span>

#include "interfaces/c/lane.hpp"
#include "kernels/gemm/listing.hpp"
#include "kernels/gemm/pointer_plan.hpp"

namespace kerf::c {
namespace {

using gemm::Op;
using gemm::Problem;

// Past either, a stream's cached plans are dropped, and made again as they are needed.
constexpr std::size_t most_cached_plans = 4096;
constexpr std::int64_t most_cached_bytes = 1 << 30;

Op op_from(int code) {
  constexpr int cblas_none = 111;
  if (code == KERF_OP_N || code == cblas_none || code == 'N' || code == 'n') return Op::none;
  if (code == KERF_OP_T || code == cblas_none + 1 || code == 'T' || code == 't')
    return Op::transpose;
  if (code == KERF_OP_C || code == cblas_none + 2 || code == 'C' || code == 'c') return Op::adjoint;
  throw InputError("a transpose is none of KERF_OP_N, KERF_OP_T and KERF_OP_C");
}

Problem typed(int type, Problem problem) {
  problem.has_f8_inputs = type == KERF_F8;
  problem.type = problem.has_f8_inputs ? Scalar::bf16 : scalar_from(type);
  return problem;
}

Problem checked(const Problem& p) {
  if (std::min({p.m, p.n, p.k, p.batch, p.stride_a, p.stride_b, p.stride_c}) < 0)
    throw InputError("a size or a stride is negative");
  return canonical(p);
}

gemm::Operands operands_for(const Problem& p, const void* alpha, const void* a, const void* b,
                            const void* beta, void* c) {
  const gemm::Operands operands{factor_from(p.type, alpha), a, b, factor_from(p.type, beta), c};
  const bool reads = p.has_products() && !is_zero(operands.alpha);
  if ((reads && (a == nullptr || b == nullptr)) ||
      (c == nullptr && std::min({p.m, p.n, p.batch}) > 0))
    throw InputError("a matrix is NULL");
  return operands;
}

struct PlanCache {
  std::map<Problem, gemm::Plan> plans;
  std::int64_t bytes = 0;
};

void run_cached(void* stream, Problem problem, const void* alpha, const void* a, const void* b,
                const void* beta, void* c) {
  const gemm::Operands operands = operands_for(problem, alpha, a, b, beta, c);
  problem.beta_is_zero = is_zero(operands.beta);
  if (!problem.is_listed()) problem.align = alignment_of(problem.type, operands);
  const auto lane = lane_of(stream);
  const std::scoped_lock lock(lane->mutex);
  if (!lane->gemm_cache) lane->gemm_cache = std::make_shared<PlanCache>();
  PlanCache& cache = *static_cast<PlanCache*>(lane->gemm_cache.get());
  auto found = cache.plans.find(problem);
  if (found == cache.plans.end()) {
    if (cache.plans.size() == most_cached_plans || cache.bytes > most_cached_bytes) cache = {};
    const std::int64_t bytes_before = Buffer::bytes_in_use();
    found =
        cache.plans
            .emplace(problem, plan_for(checked(problem), standard_table(), lane->queue, {}).plan)
            .first;
    cache.bytes += Buffer::bytes_in_use() - bytes_before;
  }
  found->second(operands);
}

struct GemmPlan final : kerf_plan {
  GemmPlan(const Problem& own, const Table& table, const Queue& queue, const SelfTuning& tuning)
      : problem(own), plan(own, table, queue, tuning) {
    choice = plan.choice();
  }

  Problem problem;
  gemm::PointerPlan plan;
};

Problem problem_from(const kerf_gemm_problem& given) {
  Problem p = typed(given.type, {{},
                                 given.m,
                                 given.n,
                                 given.k,
                                 given.batch == 0 ? 1 : given.batch,
                                 op_from(given.trans_a),
                                 op_from(given.trans_b)});
  p.beta_is_zero = given.reads_c == 0;
  p.deterministic = given.deterministic != 0;
  if (given.accuracy < KERF_STRICT || given.accuracy > KERF_SPLIT)
    throw InputError("the accuracy is none of KERF_STRICT, KERF_TF32 and KERF_SPLIT");
  p.accuracy = static_cast<gemm::Accuracy>(given.accuracy);
  if (given.sizes != nullptr && p.batch > 0) {
    std::vector<gemm::Sizes> sizes;
    for (const kerf_gemm_sizes& one : std::span(given.sizes, p.batch))
      sizes.push_back({one.m, one.n, one.k, one.lda, one.ldb, one.ldc});
    return listed_problem(p, std::move(sizes));
  }
  if (given.takes_pointers != 0) p.batching = gemm::Batching::pointers;
  const auto ld = [](std::int64_t asked, const Storage& storage) {
    return asked != 0 ? asked : std::max<std::int64_t>(storage.rows, 1);
  };
  p.lda = ld(given.lda, p.a());
  p.ldb = ld(given.ldb, p.b());
  p.ldc = ld(given.ldc, p.c());
  p.stride_a = given.stride_a;
  p.stride_b = given.stride_b;
  p.stride_c = given.stride_c;
  if (p.stride_c == 0 && __builtin_mul_overflow(p.ldc, p.n, &p.stride_c)) p.stride_c = INT64_MAX;
  return checked(p);
}

}  // namespace
}  // namespace kerf::c

using namespace kerf;
using namespace kerf::c;

kerf_status kerf_gemm_strided_batched(void* stream, int type, int trans_a, int trans_b, int64_t m,
                                      int64_t n, int64_t k, const void* alpha, const void* a,
                                      int64_t lda, int64_t stride_a, const void* b, int64_t ldb,
                                      int64_t stride_b, const void* beta, void* c, int64_t ldc,
                                      int64_t stride_c, int64_t batch) {
  return guarded([&] {
    run_cached(stream,
               typed(type, {{},
                            m,
                            n,
                            k,
                            batch,
                            op_from(trans_a),
                            op_from(trans_b),
                            lda,
                            ldb,
                            ldc,
                            stride_a,
                            stride_b,
                            stride_c}),
               alpha, a, b, beta, c);
  });
}

kerf_status kerf_gemm_batched(void* stream, int type, int trans_a, int trans_b, int64_t m,
                              int64_t n, int64_t k, const void* alpha, const void* a, int64_t lda,
                              const void* b, int64_t ldb, const void* beta, void* c, int64_t ldc,
                              int64_t batch) {
  return guarded([&] {
    Problem problem =
        typed(type, {{}, m, n, k, batch, op_from(trans_a), op_from(trans_b), lda, ldb, ldc});
    problem.batching = gemm::Batching::pointers;
    run_cached(stream, problem, alpha, a, b, beta, c);
  });
}

kerf_status kerf_gemm(void* stream, int type, int trans_a, int trans_b, int64_t m, int64_t n,
                      int64_t k, const void* alpha, const void* a, int64_t lda, const void* b,
                      int64_t ldb, const void* beta, void* c, int64_t ldc) {
  return kerf_gemm_strided_batched(stream, type, trans_a, trans_b, m, n, k, alpha, a, lda, 0, b,
                                   ldb, 0, beta, c, ldc, 0, 1);
}

kerf_status kerf_dgemm(void* stream, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k,
                       const double* alpha, const double* a, int64_t lda, const double* b,
                       int64_t ldb, const double* beta, double* c, int64_t ldc) {
  return kerf_gemm(stream, KERF_F64, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                   ldc);
}

kerf_status kerf_sgemm(void* stream, int trans_a, int trans_b, int64_t m, int64_t n, int64_t k,
                       const float* alpha, const float* a, int64_t lda, const float* b, int64_t ldb,
                       const float* beta, float* c, int64_t ldc) {
  return kerf_gemm(stream, KERF_F32, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                   ldc);
}

kerf_status kerf_gemm_plan_create(const kerf_gemm_problem* problem, const kerf_table* table,
                                  void* stream, kerf_plan** plan) {
  return guarded([&] {
    create_plan(plan, lane_of(stream), [&](const Queue& queue) {
      return std::make_unique<GemmPlan>(
          problem_from(completed(problem, offsetof(kerf_gemm_problem, accuracy))),
          table_or_standard(table), queue, tuning_from(problem->tune_seconds, problem->save_to));
    });
  });
}

kerf_status kerf_gemm_plan_run(kerf_plan* plan, const void* alpha, const void* a, const void* b,
                               const void* beta, void* c) {
  return with_plan<GemmPlan>(
      plan, [&](GemmPlan& own) { own.plan.run(operands_for(own.problem, alpha, a, b, beta, c)); });
}
