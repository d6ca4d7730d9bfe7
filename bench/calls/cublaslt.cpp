// The trace lines of CUBLASLT_LOG_LEVEL=2. They leave out attributes that are at their default.

#include <bit>
#include <cstdlib>

#include "bench/calls/call.hpp"

namespace kerf::bench {
namespace {

/// What follows " name=", up to one of `ends`.
std::string value_in(std::string_view line, const std::string& name, const char* ends = " ") {
  const std::size_t at = line.find(" " + name);
  if (at == std::string_view::npos) throw Unrepresentable("the line is cut short");
  line.remove_prefix(at + 1 + name.size());
  return std::string(line.substr(0, line.find_first_of(ends)));
}

Attributes description(std::string_view line, const std::string& name) {
  Attributes attributes;
  const std::string pairs = value_in(line, name + "=[", "]");
  for (const std::string_view pair : split(pairs, " ")) {
    const std::size_t mark = pair.find('=');
    attributes.add(pair.substr(0, mark), pair.substr(mark + 1));
  }
  return attributes;
}

struct Matrix {
  std::string type, rows, columns, ld, batch, stride;

  bool operator==(const Matrix&) const = default;
};

Matrix matrix_in(std::string_view line, const std::string& name) {
  Attributes all = description(line, name + "desc");
  Matrix matrix{all.take("type"),
                all.take("rows"),
                all.take("cols"),
                all.take("ld"),
                all.take("batchCount", "1"),
                all.take("stridedBatchOffset", "0")};
  if (const std::string order = all.take("order", "ORDER_COL"); order != "ORDER_COL")
    throw Unrepresentable("a matrix is in " + order);
  all.refuse_rest({});
  return matrix;
}

std::string type_of(const Matrix& a, const Matrix& b, const Matrix& d, const std::string& compute) {
  static const Fields types{{"R_64F", "f64"},   {"R_32F", "f32"}, {"R_16F", "f16"},
                            {"R_16BF", "bf16"}, {"C_32F", "c64"}, {"C_64F", "c128"}};
  if (a.type == "R_8F_E4M3" && b.type == a.type && d.type == "R_16BF") return "f8";
  if (a.type != b.type || a.type != d.type)
    throw Unrepresentable("it mixes " + a.type + ", " + b.type + " and " + d.type);
  if (!types.contains(a.type)) throw Unrepresentable("its type is " + a.type);
  const std::string strict = a.type.ends_with("64F") ? "COMPUTE_64F" : "COMPUTE_32F";
  if (compute != strict && compute != strict + "_PEDANTIC")
    throw Unrepresentable("it computes in " + compute);
  return types.at(a.type);
}

}  // namespace

std::optional<Fields> cublaslt_call(std::string_view line) {
  if (line.find("[cublasLt]") == line.npos || line.find("[Trace]") == line.npos ||
      line.find("Matmul] A=") == line.npos)
    return std::nullopt;
  Attributes product = description(line, "computeDesc");
  const std::string epilogue = product.take("epilogue", "EPILOGUE_DEFAULT");
  if (epilogue != "EPILOGUE_DEFAULT") throw Unrepresentable("it fuses " + epilogue);
  if (product.take("pointerMode", "").find("VECTOR") != std::string::npos)
    throw Unrepresentable("alpha is a vector");
  const Matrix a = matrix_in(line, "A");
  const Matrix b = matrix_in(line, "B");
  const Matrix d = matrix_in(line, "D");
  const bool reads_c = value_in(line, "beta=").find_first_of("123456789") != std::string::npos;
  if (reads_c && (value_in(line, "outOfPlace=") != "0" || matrix_in(line, "C") != d))
    throw Unrepresentable("it reads C and writes another matrix");
  const auto op = [&](const char* name) {
    const std::string word = product.take(name, "OP_N");
    return word.substr(word.find('_') + 1);
  };
  const std::string compute = product.take("computeType");
  const bool is_tf32 = compute == "COMPUTE_32F_FAST_TF32" && d.type == "R_32F";
  Fields fields{{"family", "gemm"},
                {"type", type_of(a, b, d, is_tf32 ? "COMPUTE_32F" : compute)},
                {"trans_a", op("transa")},
                {"trans_b", op("transb")},
                {"m", d.rows},
                {"n", d.columns},
                {"batch", d.batch},
                {"beta", reads_c ? "1" : "0"}};
  if (is_tf32) fields["accuracy"] = "tf32";
  product.refuse_rest({"scaleType", "smCountTarget"});
  fields["k"] = fields["trans_a"] == "N" ? a.columns : a.rows;
  fields.insert({{"lda", a.ld}, {"ldb", b.ld}, {"ldc", d.ld}});
  fields.insert({{"stride_a", a.stride}, {"stride_b", b.stride}, {"stride_c", d.stride}});
  unsigned long long addresses = 16;
  for (const char* name : {"A=", "B=", "D="})
    addresses |= std::strtoull(value_in(line, name).c_str(), nullptr, 16);
  fields["align"] = std::to_string(1 << std::countr_zero(addresses));
  return fields;
}

}  // namespace kerf::bench
