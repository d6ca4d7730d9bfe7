// The errors of kerf's own f32 kernels, beside those of the vendor's strict call.

#include <gtest/gtest.h>

#include <cmath>

#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/reference.hpp"
#include "tests/gemm/problems.hpp"

namespace kerf::gemm {
namespace {

template <class T>
std::vector<T> on_host(const Buffer& buffer, const Queue& queue) {
  std::vector<T> values(buffer.bytes() / sizeof(T));
  queue.copy(values.data(), buffer.data(), buffer.bytes());
  queue.wait();
  return values;
}

void expect_twice_the_vendors_error_at_most(const std::string& sizes) {
  const Queue queue;
  const Problem problem = problem_of(sizes + " type=f32 trans_a=T accuracy=split");
  const Buffer a(queue, 4 * problem.a().span());
  const Buffer b(queue, 4 * problem.b().span());
  const Buffer c(queue, 4 * problem.c().span());
  fill_random({problem.type, problem.a(), 1, a.data()}, 1, queue);
  fill_random({problem.type, problem.b(), 1, b.data()}, 2, queue);
  const Operands operands{{1, 0}, a.data(), b.data(), {}, c.data()};
  const auto exact = on_host<double>(reference(problem, operands, queue).values(), queue);
  double vendors_error = 0;
  for (const auto& [variant, space] : spaces(variants_for(problem), problem, queue)) {
    const std::vector<Config> configs = space.enumerate();
    if (configs.empty()) continue;
    prepare(variants_for(problem), problem, {variant, configs.back()}, queue)(operands);
    const auto computed = on_host<float>(c, queue);
    double squares = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) squares += std::pow(computed[i] - exact[i], 2);
    if (vendors_error == 0) vendors_error = std::sqrt(squares);
    testing::Test::RecordProperty(sizes.substr(2, 4) + variant,
                                  std::to_string(std::sqrt(squares) / vendors_error));
    EXPECT_LE(std::sqrt(squares), 2 * vendors_error) << variant << " on " << sizes;
  }
}

TEST(LargeGemm, SplitF32IsAsAccurateAsTheVendors) {
  if (!Queue().device().is_gpu) GTEST_SKIP() << "only a GPU has kernels that split";
  expect_twice_the_vendors_error_at_most("m=4096 n=4096 k=4096");
  expect_twice_the_vendors_error_at_most("m=8192 n=8192 k=8192");
}

TEST(GemmKey, OnlyAnAskedAccuracyAdmitsItsKernels) {
  const auto runs = [](const std::string& accuracy, const std::string& variant) {
    const Problem problem = problem_of("m=512 n=512 k=512 type=f32 accuracy=" + accuracy);
    for (const Candidate& candidate : candidates_in(spaces(variants_for(problem), problem, {}))) {
      if (candidate.variant == variant) return true;
    }
    return false;
  };
  for (const char* variant : {"wgmma", "mma_split", "mma_tf32"})
    EXPECT_FALSE(runs("strict", variant));
  EXPECT_FALSE(runs("split", "mma_tf32"));
  const Problem strict = problem_of("m=512 n=512 k=512 type=f32");
  for (const std::string other : {"accuracy=tf32", "accuracy=split", "batching=pointers"})
    EXPECT_FALSE(distance(strict, key_of(problem_of("m=512 n=512 k=512 type=f32 " + other))));
}

}  // namespace
}  // namespace kerf::gemm
