// The algorithms that cuBLASLt or hipBLASLt suggests, as candidates.

#include "kernels/gemm/gpu/lt.hpp"

#include <algorithm>
#include <climits>

#include "kernels/integers.hpp"
#include "kernels/runtime/gpu/handle_cache.hpp"

namespace kerf::gemm {
namespace lt {
namespace {

using gpu::check;

constexpr int most_suggestions = 32;
constexpr std::uint64_t workspace_limit_bytes = 64 << 20;

Shared<KERF_LT(MatrixLayout_t)> describe(const Problem& problem, const Storage& storage,
                                         gpu::DataType type) {
  KERF_LT(MatrixLayout_t) layout = nullptr;
  check(KERF_LT_CALL(MatrixLayoutCreate)(&layout, type, storage.rows, storage.columns, storage.ld),
        "describing a matrix");
  Shared<KERF_LT(MatrixLayout_t)> owner(layout, KERF_LT_CALL(MatrixLayoutDestroy));
  const auto set = [&](auto attribute, auto value) {
    check(KERF_LT_CALL(MatrixLayoutSetAttribute)(layout, attribute, &value, sizeof(value)),
          "describing a batch");
  };
  set(KERF_LT_CONSTANT(MATRIX_LAYOUT_BATCH_COUNT), static_cast<std::int32_t>(problem.batch));
  set(KERF_LT_CONSTANT(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET), storage.stride);
  return owner;
}

Description describe(const Problem& p, const Queue& queue) {
  if ((p.m | p.n | p.k | p.batch | p.lda | p.ldb | p.ldc) > INT_MAX) {
    throw Unsupported("the library needs sizes below 2^31");
  }
  queue.activate();
  KERF_LT(MatmulDesc_t) product = nullptr;
  check(KERF_LT_CALL(MatmulDescCreate)(&product, compute_type_of(p), factor_type(p.type)),
        "describing a product");
  Shared<KERF_LT(MatmulDesc_t)> owner(product, KERF_LT_CALL(MatmulDescDestroy));
  const auto set = [&](auto attribute, Op op) {
    const std::int32_t value = operation_of(op);
    check(KERF_LT_CALL(MatmulDescSetAttribute)(product, attribute, &value, sizeof(value)),
          "describing a transpose");
  };
  set(KERF_LT_CONSTANT(MATMUL_DESC_TRANSA), p.trans_a);
  set(KERF_LT_CONSTANT(MATMUL_DESC_TRANSB), p.trans_b);
  return {p,
          handle_for(queue),
          owner,
          describe(p, p.a(), input_type_of(p)),
          describe(p, p.b(), input_type_of(p)),
          describe(p, p.c(), gpu::data_type(p.type))};
}

std::vector<Config> suggestions(const Description& d) {
  KERF_LT(MatmulPreference_t) preference = nullptr;
  check(KERF_LT_CALL(MatmulPreferenceCreate)(&preference), "asking for algorithms");
  const Shared<KERF_LT(MatmulPreference_t)> owner(preference,
                                                  KERF_LT_CALL(MatmulPreferenceDestroy));
  check(KERF_LT_CALL(MatmulPreferenceSetAttribute)(
            preference, KERF_LT_CONSTANT(MATMUL_PREF_MAX_WORKSPACE_BYTES), &workspace_limit_bytes,
            sizeof(workspace_limit_bytes)),
        "limiting the workspace");
  restrict_suggestions(preference, d.problem);

  std::vector<KERF_LT(MatmulHeuristicResult_t)> results(most_suggestions);
  int count = 0;
  check(KERF_LT_CALL(MatmulAlgoGetHeuristic)(d.handle, d.product.get(), d.a.get(), d.b.get(),
                                             d.c.get(), d.c.get(), preference, most_suggestions,
                                             results.data(), &count),
        "asking for algorithms");
  results.resize(count);
  std::vector<Config> configs;
  for (const auto& result : results) {
    if (result.state != KERF_BLAS_CONSTANT(STATUS_SUCCESS)) continue;
    const Config config = config_of(result.algo);
    if (std::find(configs.begin(), configs.end(), config) == configs.end()) {
      configs.push_back(config);
    }
  }
  return configs;
}

/// The library suggests only a few of its 16-bit algorithms. What it suggests for half or twice
/// the rows or columns often runs too, and now and then faster.
void add_neighbours_suggestions(std::vector<Config>& configs, const Description& own,
                                const Queue& queue) {
  for (const auto size : {&Problem::m, &Problem::n}) {
    for (const std::int64_t other :
         {round_up(own.problem.*size / 2, 8), round_up(own.problem.*size * 2, 8)}) {
      Problem neighbour = own.problem;
      neighbour.*size = std::clamp<std::int64_t>(other, 8, INT_MAX / 8 * 8);
      neighbour.lda = std::max(neighbour.lda, neighbour.a().rows);
      neighbour.ldb = std::max(neighbour.ldb, neighbour.b().rows);
      neighbour.ldc = std::max(neighbour.ldc, neighbour.m);
      for (const Config& config : suggestions(describe(neighbour, queue))) {
        if (std::find(configs.begin(), configs.end(), config) != configs.end()) continue;
        try {
          algorithm_of(config, own);
          configs.push_back(config);
        } catch (const Unsupported&) {
          // It is only for the neighbour.
        }
      }
    }
  }
}

Space space_of(const Problem& problem, const Queue& queue) {
  std::vector<Config> configs;
  try {
    const Description description = describe(problem, queue);
    configs = suggestions(description);
    if (problem.input_bytes() == 2 && problem.batch == 1 && problem.alignment_class() == 16)
      add_neighbours_suggestions(configs, description, queue);
  } catch (const Unsupported&) {
    // What was suggested until then stands.
  }
  return Space().axis(configs);
}

Plan prepare(const Problem& problem, const Config& config, const Queue& queue) {
  const Description d = describe(problem, queue);
  const Algorithm algorithm = algorithm_of(config, d);
  if (algorithm.workspace_bytes > workspace_limit_bytes) {
    throw Unsupported("the algorithm needs too large a workspace");
  }
  const Buffer workspace(queue, static_cast<std::int64_t>(algorithm.workspace_bytes));
  return [=](const Operands& x) {
    const gpu::Factor alpha(d.problem.type, x.alpha);
    const gpu::Factor beta(d.problem.type, x.beta);
    queue.activate();
    check(KERF_LT_CALL(Matmul)(d.handle, d.product.get(), alpha.address(), x.a, d.a.get(), x.b,
                               d.b.get(), beta.address(), x.c, d.c.get(), x.c, d.c.get(),
                               &algorithm.id, workspace.data(), algorithm.workspace_bytes,
                               gpu::stream_of(queue)),
          "the vendor's algorithm");
  };
}

}  // namespace

KERF_LT(Handle_t) handle_for(const Queue& queue) {
  static gpu::HandleCache<int, KERF_LT(Handle_t)> handles;
  const auto create = [] {
    KERF_LT(Handle_t) handle = nullptr;
    check(KERF_LT_CALL(Create)(&handle), "starting the library");
    return handle;
  };
  return handles.get(queue.device().index, create, KERF_LT_CALL(Destroy));
}

gpu::DataType factor_type(Scalar type) {
  return gpu::data_type(size_of(type) == 2 ? Scalar::f32 : type);
}

}  // namespace lt

Variant vendor_algorithms_variant(Scalar /*type*/) {
  return {.space = lt::space_of,
          .prepare = lt::prepare,
          .library_version = lt::library_version,
          .has_open_space = true,
          .is_repeatable = lt::is_repeatable};
}

}  // namespace kerf::gemm
