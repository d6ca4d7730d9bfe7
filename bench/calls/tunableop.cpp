// PyTorch's TunableOp rows: GemmTunableOp_Half_TN,tn_4096_72_1024[_B_8][_ld_1024_1024_4096],...

#include "bench/calls/call.hpp"

namespace kerf::bench {

std::optional<Fields> tunableop_call(std::string_view line) {
  static const Fields types{{"double", "f64"},
                            {"float", "f32"},
                            {"half", "f16"},
                            {"bfloat16", "bf16"},
                            {"c10::complex<float>", "c64"},
                            {"c10::complex<double>", "c128"}};
  const std::string text = lower_case(line);
  const auto cells = split(text, ",;|\t \"");
  if (cells.size() < 2 || cells[0].find("tunableop_") == text.npos) return std::nullopt;
  const auto operation = split(cells[0], "_");
  const auto signature = split(cells[1], "_");
  if (operation[0] == "gemmandbiastunableop") throw Unrepresentable("it fuses a bias");
  if (operation[0] != "gemmtunableop" && operation[0] != "gemmstridedbatchedtunableop")
    throw Unrepresentable("it is a " + std::string(operation[0]));
  if (operation.size() != 3 || signature.size() < 4 || signature[0].size() != 2)
    throw Unrepresentable("the line is cut short");
  const std::string type(operation[1]);
  if (!types.contains(type)) throw Unrepresentable("its type is " + type);

  Fields fields{{"family", "gemm"},
                {"type", types.at(type)},
                {"trans_a", {signature[0][0]}},
                {"trans_b", {signature[0][1]}}};
  std::size_t next = 1;
  const auto take = [&](std::initializer_list<const char*> keys) {
    if (next + keys.size() > signature.size()) throw Unrepresentable("the line is cut short");
    for (const char* key : keys) fields[key] = signature[next++];
  };
  take({"m", "n", "k"});
  while (next < signature.size()) {
    const std::string part(signature[next++]);
    if (part != "b" && part != "ld") throw Unrepresentable("its signature has '" + part + "'");
    part == "b" ? take({"batch"}) : take({"lda", "ldb", "ldc"});
  }
  return fields;
}

}  // namespace kerf::bench
