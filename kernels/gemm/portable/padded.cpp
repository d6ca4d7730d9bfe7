// The vendor's product on aligned copies. For sizes or addresses that are not multiples of 16
// bytes the libraries leave their fast kernels, and lose far more than copying costs.

#include <algorithm>

#include "kernels/gemm/built_variants.hpp"
#include "kernels/gemm/portable/copies.hpp"

namespace kerf::gemm {
namespace {

/// Pads only the sizes that some matrix has contiguous, and only if they need it.
Problem padded_problem(const Problem& own, const Config& config) {
  const auto pad = [&](std::int64_t size) {
    const int bytes = size_of(own.type);
    return size * bytes % 16 == 0 ? size : round_up(size, config.at("bytes") / bytes);
  };
  Problem p = own;
  p.m = pad(own.m);
  if (own.trans_b != Op::none) p.n = pad(own.n);
  if (own.trans_a != Op::none || own.trans_b == Op::none) p.k = pad(own.k);
  p.lda = p.a().rows;
  p.ldb = p.b().rows;
  p.ldc = p.m;
  p.stride_a = own.stride_a != 0 ? p.m * p.k : 0;
  p.stride_b = own.stride_b != 0 ? p.k * p.n : 0;
  p.stride_c = p.batch > 1 ? p.m * p.n : 0;
  p.align = 16;
  return p;
}

Space space_of(const Problem& problem, const Queue& queue) {
  const auto size = [](std::int64_t length) { return static_cast<double>(length) + 64; };
  const double m = size(problem.m);
  const double n = size(problem.n);
  const double k = size(problem.k);
  Space space;
  space.axis("bytes", {16, 128});
  space.require(
      "a smaller workspace",
      (m * k + k * n + m * n) * static_cast<double>(problem.batch) * size_of(problem.type) <=
          most_bytes_of_copies);
  // Copying pays only where each element is used many times, and a CPU's library packs anyway.
  space.prefer(queue.device().is_gpu && problem.alignment_class() < 16 &&
               std::min({problem.m, problem.n, problem.k}) > 64);
  return space;
}

Plan prepare(const Problem& own, const Config& config, const Queue& queue) {
  const Problem padded = padded_problem(own, config);
  const Plan product = vendor_variant(own.type).prepare(padded, {}, queue);
  const CopiedInputs inputs(own, padded, Conversion::none, queue);
  if (own.align == 16 && own.c() == padded.c())
    return [=](const Operands& x) { product(inputs(x)); };
  const Buffer c(queue, padded.c().span(own.batch) * size_of(own.type));
  return [=](const Operands& x) {
    const auto copy = [&](const void* from, const Storage& source, void* to,
                          const Storage& target) {
      copy_matrices(size_of(own.type), Conversion::none,
                    {from, to, {own.m, own.n, source.ld, source.stride}, target, own.batch}, {},
                    queue);
    };
    if (!is_zero(x.beta)) copy(x.c, own.c(), c.data(), padded.c());
    product(inputs({x.alpha, x.a, x.b, x.beta, c.data()}));
    copy(c.data(), padded.c(), x.c, own.c());
  };
}

}  // namespace

Variant padded_variant(Scalar type) {
  return {space_of, prepare, vendor_variant(type).library_version};
}

}  // namespace kerf::gemm
