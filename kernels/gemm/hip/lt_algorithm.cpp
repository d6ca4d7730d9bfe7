// A hipBLASLt algorithm is the index of a solution, which holds for one build of the library.

#include <array>
#include <hipblaslt/hipblaslt-ext.hpp>

#include "kernels/gemm/gpu/lt.hpp"

namespace kerf::gemm::lt {

using gpu::check;

// Some solutions add the slices of a split product with atomics, and none says whether it does.
const bool is_repeatable = false;

void restrict_suggestions(hipblasLtMatmulPreference_t /*preference*/, const Problem& problem) {
  // Its solutions are for real types, and an unknown type can end the process.
  if (is_complex_type(problem.type)) throw Unsupported("hipBLASLt has no complex products");
}

Config config_of(hipblasLtMatmulAlgo_t id) {
  return {{"solution", hipblaslt_ext::getIndexFromAlgo(id)}};
}

Algorithm algorithm_of(const Config& config, const Description& d) {
  const auto solution = config.find("solution");
  if (solution == config.end()) throw Unsupported("the config lacks solution");
  std::vector<int> indices{static_cast<int>(solution->second)};
  std::vector<hipblasLtMatmulHeuristicResult_t> found;
  check(hipblaslt_ext::getAlgosFromIndex(d.handle, indices, found), "finding the solution");
  if (found.empty()) throw Unsupported("hipBLASLt has no such solution");

  // A solution may hold only for special factors, and a plan takes any: ask with plain ones.
  const gpu::Factor factor(d.problem.type, {0.5, 0});
  Algorithm algorithm{found.front().algo};
  check(hipblaslt_ext::matmulIsAlgoSupported(d.handle, d.product.get(), factor.address(), d.a.get(),
                                             d.b.get(), factor.address(), d.c.get(), d.c.get(),
                                             algorithm.id, algorithm.workspace_bytes),
        "fitting the solution to the problem");
  return algorithm;
}

std::string library_version() {
  const hipblasLtHandle_t handle = handle_for(Queue());
  int version = 0;
  std::array<char, 256> revision{};
  check(hipblasLtGetVersion(handle, &version), "asking for hipBLASLt's version");
  check(hipblasLtGetGitRevision(handle, revision.data()), "asking for hipBLASLt's revision");
  return "hipBLASLt " + std::to_string(version) + " " + revision.data();
}

}  // namespace kerf::gemm::lt
