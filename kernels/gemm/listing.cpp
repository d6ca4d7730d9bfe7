#include "kernels/gemm/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

Sizes packed_where_unset(const Problem& batch, Sizes sizes) {
  const Problem single = single_problem(batch, sizes);
  const auto fill = [](int& ld, const Storage& storage) {
    if (ld == 0) ld = std::max(1, static_cast<int>(storage.rows));
  };
  fill(sizes.lda, single.a());
  fill(sizes.ldb, single.b());
  fill(sizes.ldc, single.c());
  return sizes;
}

}  // namespace

Problem single_problem(const Problem& batch, const Sizes& sizes) {
  Problem single{batch.type,    sizes.m,       sizes.n,   sizes.k,   1,
                 batch.trans_a, batch.trans_b, sizes.lda, sizes.ldb, sizes.ldc};
  single.beta_is_zero = batch.beta_is_zero;
  single.accuracy = batch.accuracy;
  return single;
}

std::vector<Sizes> sizes_of(const Problem& p) {
  if (p.sizes) return *p.sizes;
  const auto narrow = [](std::int64_t size) { return static_cast<int>(size); };
  std::vector<Sizes> all(p.batch, {narrow(p.m), narrow(p.n), narrow(p.k), narrow(p.lda),
                                   narrow(p.ldb), narrow(p.ldc)});
  if (p.batching != Batching::varied || !p.has_products()) return all;
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (Sizes& sizes : all)
    sizes = packed_where_unset(p, {up_to(sizes.m), up_to(sizes.n), up_to(sizes.k)});
  return all;
}

std::vector<Sizes> distinct_sizes_of(Problem problem) {
  if (problem.batching == Batching::pointers) problem.batch = 1;
  return sizes_of(problem);
}

Problem listed_problem(Problem base, std::vector<Sizes> sizes) {
  Sizes largest;
  for (Sizes& one : sizes) {
    try {
      if (std::min({one.m, one.n, one.k}) < 0) throw InputError("a size is negative");
      one = packed_where_unset(base, one);
      canonical(single_problem(base, one));
    } catch (const InputError& error) {
      throw InputError(fmt::format("product {}: {}", &one - sizes.data(), error.what()));
    }
    largest = {std::max(largest.m, one.m), std::max(largest.n, one.n), std::max(largest.k, one.k)};
  }
  const bool are_equal =
      !sizes.empty() && std::count(sizes.begin(), sizes.end(), sizes.front()) == std::ssize(sizes);
  Problem problem =
      single_problem(base, are_equal ? sizes.front() : packed_where_unset(base, largest));
  problem.batch = std::ssize(sizes);
  problem.deterministic = base.deterministic;
  problem.has_f8_inputs = base.has_f8_inputs;
  problem.batching = are_equal ? Batching::pointers : Batching::varied;
  if (!are_equal) problem.sizes = std::make_shared<const std::vector<Sizes>>(std::move(sizes));
  return canonical(problem);
}

}  // namespace kerf::gemm
