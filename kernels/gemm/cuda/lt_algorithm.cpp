// A cuBLASLt algorithm is an id and a handful of attributes. Tables store those by name, since
// the opaque structure means nothing to another version.

#include <array>

#include "kernels/gemm/gpu/lt.hpp"

namespace kerf::gemm::lt {
namespace {

using gpu::check;

struct Attribute {
  const char* name;
  cublasLtMatmulAlgoConfigAttributes_t which;
  std::size_t bytes;
};

constexpr std::array<Attribute, 9> attributes{{
    {"id", CUBLASLT_ALGO_CONFIG_ID, 4},
    {"tile", CUBLASLT_ALGO_CONFIG_TILE_ID, 4},
    {"stages", CUBLASLT_ALGO_CONFIG_STAGES_ID, 4},
    {"split_k", CUBLASLT_ALGO_CONFIG_SPLITK_NUM, 4},
    {"reduction", CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME, 4},
    {"swizzle", CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING, 4},
    {"option", CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION, 4},
    {"inner_shape", CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID, 2},
    {"cluster", CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, 2},
}};

std::int32_t value_of(const Config& config, const char* name) {
  const auto found = config.find(name);
  if (found == config.end()) throw Unsupported(std::string("the config lacks ") + name);
  return static_cast<std::int32_t>(found->second);
}

/// The library judges leading dimensions, but does not see the pointers until it runs.
void check_alignment(const cublasLtMatmulAlgo_t& id, int align) {
  for (const auto operand :
       {CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES, CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES, CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES}) {
    std::int32_t needed = 0;
    check(KERF_LT_CALL(MatmulAlgoCapGetAttribute)(&id, operand, &needed, sizeof(needed), nullptr),
          "asking for an algorithm's alignment");
    if (needed > align) throw Unsupported("the algorithm needs better aligned pointers");
  }
}

}  // namespace

// cuBLAS documents equal bits for equal devices and toolkits, given a workspace for each stream.
const bool is_repeatable = true;

void restrict_suggestions(cublasLtMatmulPreference_t preference, const Problem& problem) {
  const auto set = [&](cublasLtMatmulPreferenceAttributes_t attribute, std::uint32_t value) {
    check(KERF_LT_CALL(MatmulPreferenceSetAttribute)(preference, attribute, &value, sizeof(value)),
          "restricting the algorithms");
  };
  for (const auto operand :
       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
    set(operand, problem.align);
  }
  // The other schemes add the slices of a split product in the type of C.
  if (size_of(problem.type) == 2) {
    set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
  }
}

Config config_of(cublasLtMatmulAlgo_t id) {
  Config config;
  for (const Attribute& attribute : attributes) {
    std::int32_t value = 0;  // CUDA's hosts are little-endian, so a narrower attribute fits.
    check(KERF_LT_CALL(MatmulAlgoConfigGetAttribute)(&id, attribute.which, &value, attribute.bytes,
                                                     nullptr),
          "reading an algorithm");
    config[attribute.name] = value;
  }
  return config;
}

Algorithm algorithm_of(const Config& config, const Description& d) {
  const auto type = gpu::data_type(d.problem.type);
  const auto input = input_type_of(d.problem);
  Algorithm algorithm;
  check(KERF_LT_CALL(MatmulAlgoInit)(d.handle, compute_type_of(d.problem),
                                     factor_type(d.problem.type), input, input, type, type,
                                     value_of(config, "id"), &algorithm.id),
        "finding the algorithm");
  for (const Attribute& attribute : attributes) {
    if (attribute.which == CUBLASLT_ALGO_CONFIG_ID) continue;
    const std::int32_t value = value_of(config, attribute.name);
    check(KERF_LT_CALL(MatmulAlgoConfigSetAttribute)(&algorithm.id, attribute.which, &value,
                                                     attribute.bytes),
          "configuring the algorithm");
  }
  cublasLtMatmulHeuristicResult_t verdict{};
  check(KERF_LT_CALL(MatmulAlgoCheck)(d.handle, d.product.get(), d.a.get(), d.b.get(), d.c.get(),
                                      d.c.get(), &algorithm.id, &verdict),
        "fitting the algorithm to the problem");
  if (d.problem.align < 16) check_alignment(algorithm.id, d.problem.align);
  algorithm.workspace_bytes = verdict.workspaceSize;
  return algorithm;
}

std::string library_version() { return "cuBLASLt " + std::to_string(KERF_LT_CALL(GetVersion)()); }

}  // namespace kerf::gemm::lt
