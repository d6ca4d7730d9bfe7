// Sizes and offsets past 2^31.

#include <gmock/gmock.h>

#include "kernels/gemm/dispatch.hpp"
#include "tests/gemm/conformance.hpp"

namespace kerf::gemm {
namespace {

constexpr std::int64_t past_32_bits = (std::int64_t{1} << 31) + 8;

// Touches a few pages only, so a CPU needs the addresses but not the memory.
TEST(LargeGemm, LeadingDimensions) {
  const Queue queue;
  const std::string ld = std::to_string(past_32_bits);
  const Problem problem =
      problem_of("m=2 n=2 k=2 type=f32", {{"lda", ld}, {"ldb", ld}, {"ldc", ld}});
  const std::int64_t bytes = (past_32_bits + 12) * 4;
  if (queue.available_memory() < bytes) GTEST_SKIP() << "needs 8 GiB";
  const Buffer memory(queue, bytes);
  auto* const first = memory.data<float>();
  auto* const second = first + past_32_bits;

  std::mt19937 random(1);
  const Variants& variants = variants_for(problem.type);
  for (const ListedVariant& variant : variants) {
    for (const Config& config : test::some_configs(variant.space(problem, queue), 3, random)) {
      // The columns of A, B and C start four elements apart.
      std::array<float, 10> left{1, 2, 0, 0, 5, 6, 0, 0, 0, 0};
      std::array<float, 10> right{3, 4, 0, 0, 7, 8, 0, 0, 0, 0};
      queue.copy(first, left.data(), sizeof(left));
      queue.copy(second, right.data(), sizeof(right));
      prepare(variants, problem, {variant.name, config},
              queue)({{1}, first, first + 4, {}, first + 8});
      queue.copy(left.data(), first, sizeof(left));
      queue.copy(right.data(), second, sizeof(right));
      queue.wait();
      EXPECT_THAT((std::array{left[8], left[9], right[8], right[9]}),
                  testing::ElementsAre(23, 34, 31, 46))
          << variant.name;
    }
  }
}

using LargeGemmSizes = ConformanceTest;

TEST_P(LargeGemmSizes, Rows) {
  if (!queue.device().is_gpu || queue.available_memory() < 20 * past_32_bits) {
    GTEST_SKIP() << "needs a GPU with 40 GiB";
  }
  check("n=1 k=1 m=" + std::to_string(past_32_bits), 1);
}

INSTANTIATE_TEST_SUITE_P(Types, LargeGemmSizes, testing::Values(Scalar::f16), type_name);

}  // namespace
}  // namespace kerf::gemm
