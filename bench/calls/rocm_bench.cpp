// The command lines that ROCBLAS_LAYER=2 and HIPBLASLT_LOG_MASK=32 print.

#include <cctype>
#include <cstdlib>

#include "bench/calls/call.hpp"

namespace kerf::bench {
namespace {

Attributes options_in(std::string_view text) {
  static const std::map<std::string_view, std::string_view> long_names{
      {"f", "function"}, {"r", "precision"},       {"sizem", "m"},          {"sizen", "n"},
      {"sizek", "k"},    {"transposeA", "transA"}, {"transposeB", "transB"}};
  const auto is_option = [](std::string_view word) {
    return word.size() > 1 && word[0] == '-' && std::isdigit(word[1] & 0x7F) == 0 && word[1] != '.';
  };
  const auto words = split(text.substr(0, text.find('#')), " \t=");
  Attributes options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!is_option(words[i])) continue;
    const std::string_view name = words[i].substr(words[i][1] == '-' ? 2 : 1);
    const bool has_value = i + 1 < words.size() && !is_option(words[i + 1]);
    options.add(long_names.contains(name) ? long_names.at(name) : name,
                has_value ? words[i + 1] : "");
  }
  return options;
}

std::string type_named(const std::string& name) {
  static const Fields types{{"f64_r", "f64"},   {"d", "f64"},     {"f32_r", "f32"},
                            {"s", "f32"},       {"f16_r", "f16"}, {"h", "f16"},
                            {"bf16_r", "bf16"}, {"f32_c", "c64"}, {"c", "c64"},
                            {"f64_c", "c128"},  {"z", "c128"}};
  if (!types.contains(name)) throw Unrepresentable("it uses the type " + name);
  return types.at(name);
}

std::string type_of(Attributes& options, bool is_lt) {
  const std::string precision = options.take("precision", is_lt ? "f16_r" : "f32_r");
  const std::string written = options.take("a_type", precision);
  std::string type = type_named(written);
  for (const char* name : {"b_type", "c_type", "d_type"}) {
    const std::string other = type_named(options.take(name, precision));
    if (other != type) throw Unrepresentable("it mixes " + type + " and " + other);
  }
  // rocBLAS's plain hgemm adds in f16.
  const std::string compute = type_named(options.take("compute_type", is_lt ? "f32_r" : written));
  if (compute != (type.ends_with("16") ? "f32" : type))
    throw Unrepresentable("it computes " + type + " in " + compute);
  return type;
}

bool is_set(const std::string& number) { return std::strtod(number.c_str(), nullptr) != 0; }

}  // namespace

std::optional<Fields> rocm_bench_call(std::string_view line) {
  const bool is_lt = line.find("hipblaslt-bench ") != line.npos;
  const std::size_t start = line.find(is_lt ? "hipblaslt-bench " : "rocblas-bench ");
  if (start == line.npos) return std::nullopt;
  Attributes options = options_in(line.substr(start));
  const std::string function = options.take("function", "gemm");
  if (function != "matmul" && function != "gemm" && function != "gemm_ex" &&
      function != "gemm_strided_batched" && function != "gemm_strided_batched_ex")
    throw Unrepresentable("it calls " + function);
  if (const std::string fused = options.take("activation_type", "none"); fused != "none")
    throw Unrepresentable("it fuses " + fused);
  for (const char* name : {"scaleA", "scaleB", "batch_mode", "math_mode", "flags", "outofplace"}) {
    if (options.take(name, "0") != "0") throw Unrepresentable(std::string("it sets ") + name);
  }
  const bool reads_c = is_set(options.take("beta", "0"));
  Fields fields{{"family", "gemm"},
                {"type", type_of(options, is_lt)},
                {"m", options.take("m")},
                {"n", options.take("n")},
                {"k", options.take("k")},
                {"trans_a", options.take("transA", "N")},
                {"trans_b", options.take("transB", "N")},
                {"batch", options.take("batch_count", "1")},
                {"beta", is_set(options.take("betai", "0")) || reads_c ? "1" : "0"}};
  for (const std::string name : {"lda", "ldb", "ldc", "stride_a", "stride_b", "stride_c"}) {
    std::string value = options.take(name, "");
    if (name.ends_with('c')) {
      const std::string of_d = options.take(name.substr(0, name.size() - 1) + "d", value);
      if (of_d != value && fields["beta"] == "1")
        throw Unrepresentable("C and D are laid out differently");
      value = of_d;
    }
    if (!value.empty()) fields[name] = value;
  }
  if (options.take("atomics_not_allowed", "no") != "no") fields["deterministic"] = "true";
  options.refuse_rest({"alpha",
                       "alphai",
                       "algo",
                       "algo_method",
                       "solution_index",
                       "api_method",
                       "scale_type",
                       "bias_type",
                       "aux_type",
                       "any_stride",
                       "rotating",
                       "iters",
                       "i",
                       "cold_iters",
                       "j",
                       "atomics_allowed",
                       "initialization",
                       "device",
                       "v",
                       "verify",
                       "flush",
                       "use_gpu_timer",
                       "requested_solution",
                       "print_kernel_info",
                       "workspace",
                       "splitk",
                       "wgm",
                       "c_equal_d",
                       "user_allocated_workspace"});
  return fields;
}

}  // namespace kerf::bench
