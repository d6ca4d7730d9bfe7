#pragma once

#include <random>
#include <sstream>

#include "kernels/gemm/key.hpp"

namespace kerf::gemm {

/// From "m=1 n=2 k=3", with `fields` for the keys that it leaves out.
inline Problem problem_of(const std::string& text, Fields fields = {}) {
  std::istringstream pairs(text);
  for (std::string pair; pairs >> pair;) {
    fields[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
  }
  return parse(fields);
}

/// Any transposes, padding, strides, alignment and beta, with sides up to `largest`.
inline Problem random_problem(Scalar type, int largest, std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto side = [&] { return 1 + below(below(2) == 0 ? largest : 12); };
  const auto gap = [&] { return below(2) * below(9); };
  Problem p{.type = type, .m = side(), .n = side(), .k = side()};
  p.batch = 1 + below(2) * below(p.m * p.n * p.k < 2000 ? 200 : 3);
  p.trans_a = static_cast<Op>(below(3));
  p.trans_b = static_cast<Op>(below(3));
  p.lda = p.a().rows + gap();
  p.ldb = p.b().rows + gap();
  p.ldc = p.m + gap();
  p.stride_a = below(8) == 0 ? 0 : p.lda * p.a().columns + gap();
  p.stride_b = below(8) == 0 ? 0 : p.ldb * p.b().columns + gap();
  p.stride_c = p.ldc * p.n + gap();
  p.beta_is_zero = below(2) == 0;
  p.align = below(3) == 0 ? size_of(type) : 16;
  p.deterministic = below(4) == 0;
  if (type == Scalar::f32) p.accuracy = static_cast<Accuracy>(below(3));
  return canonical(p);
}

}  // namespace kerf::gemm
