// With beta = 0 the testbed fills C with NaN, so every such case also shows that C is not read.

#include "tests/gemm/conformance.hpp"

#include <future>

#include "kernels/gemm/listing.hpp"

namespace kerf::gemm {
namespace {

using GemmConformance = ConformanceTest;

TEST_P(GemmConformance, EveryTranspose) {
  for (const std::string a : {"N", "T", "C"}) {
    for (const std::string b : {"N", "T", "C"}) {
      const std::string transposes = std::string(" trans_a=").append(a).append(" trans_b=") + b;
      check("m=17 n=1 k=33" + transposes, 2);
      check("m=272 n=48 k=80 beta=1" + transposes, 3);
    }
  }
}

TEST_P(GemmConformance, RaggedSizes) {
  check("m=1 n=1 k=1", 4);
  check("m=4500 n=50 k=50", 3);
  check("m=50 n=4500 k=50 trans_b=T", 3);
  check("m=50 n=50 k=4500 trans_a=T", 3);
  check("m=3 n=2 k=100003 trans_a=T beta=1", 2);
  check("m=259 n=131 k=67", 10);
}

TEST_P(GemmConformance, FewAlignedColumns) {
  for (const std::string a : {" trans_a=N", " trans_a=T"}) {
    check("m=8 n=1 k=8" + a, 4);
    check("m=200 n=13 k=2312 lda=2320 ldb=2328 ldc=203 beta=1" + a, 8);
    check("m=56 n=37 k=104 batch=3 stride_b=0" + a, 8);
  }
  check("m=45 n=3 k=520 trans_a=T", 8);
  expect_ran("thin");
}

// Only a GPU has kernels that take nothing else, and for these types they have many tiles.
TEST_P(GemmConformance, AlignedOperands) {
  if (!queue.device().is_gpu || size_of(GetParam()) != 2) GTEST_SKIP();
  for (const std::string a : {" trans_a=N", " trans_a=T"}) {
    check("m=8 n=1 k=3 lda=8 ldb=8" + a, 20);
    check("m=1048 n=301 k=2309 lda=2320 ldb=2312 ldc=1056" + a, 60);
    check("m=280 n=150 k=200 batch=3 stride_a=0 beta=1" + a, 60);
    check("m=264 n=17 k=72 batch=5 stride_b=0" + a, 20);
  }
  expect_ran("wgmma_single");
}

// A team that ends while its cluster's other one still signals it faults the device.
TEST_P(GemmConformance, ManyShortLivedClusters) {
  const Problem problem =
      problem_of("m=1048 n=301 k=2312 trans_a=T", {{"type", std::string(to_text(GetParam()))}});
  if (find_variant(variants, "wgmma_single") == nullptr) GTEST_SKIP();
  const auto task = make_task(problem, variants);
  const auto testbed = task->testbed(queue);
  const Testbed::Run run = testbed->prepare({"wgmma_single",
                                             {{"tile_m", 16},
                                              {"tile_n", 32},
                                              {"turned", 0},
                                              {"cluster", 2},
                                              {"ring_kib", 104},
                                              {"stagger", 1}}});
  EXPECT_EQ(testbed->fault_of([&] {
    for (int i = 0; i < 2000; ++i) run();
  }),
            std::nullopt);
}

// Each column of C starts at another place within 16 bytes, and may end within the same.
TEST_P(GemmConformance, UnalignedResults) {
  for (const std::string m : {"m=3", "m=67", "m=127", "m=140 ldc=142"})
    check(m + " n=70 k=24 align=" + std::to_string(size_of(GetParam())),
          queue.device().is_gpu ? 12 : 1);
}

TEST_P(GemmConformance, RunsInAnotherThread) {
  const auto task = make_task(
      problem_of("m=128 n=64 k=256 trans_a=T", {{"type", std::string(to_text(GetParam()))}}),
      variants);
  const auto testbed = task->testbed(queue);
  for (const auto& [variant, space] : task->spaces(queue)) {
    for (const Config& config : test::some_configs(space, 3, random)) {
      const Testbed::Run run = testbed->prepare({variant, config});
      EXPECT_EQ(testbed->fault_of([&] { std::async(std::launch::async, run).get(); }), std::nullopt)
          << variant;
    }
  }
}

TEST_P(GemmConformance, SmallTilesWithLargeScratch) { check("m=2 n=2 k=9000 trans_a=T", 40); }

TEST_P(GemmConformance, AThousandCubed) {
  if (queue.device().is_gpu || GetParam() == Scalar::f32) {
    check("m=1000 n=1000 k=1000", 2);
  } else {
    check("m=1000 n=1000 k=10", 1);
  }
}

TEST_P(GemmConformance, Batches) {
  check("m=3 n=3 k=3 batch=1001", 8);
  check("m=16 n=16 k=16 batch=77 beta=1", 8);
  check("m=64 n=5 k=31 batch=19", 4);
  check("m=64 n=64 k=64 batch=3 trans_a=T", 4);
  check("m=8 n=8 k=8 batch=4 ldc=32 stride_c=8", 4);
}

TEST_P(GemmConformance, BatchesOfPointers) {
  check("m=3 n=3 k=3 batch=1001 batching=pointers", 4);
  check("m=70 n=33 k=40 batch=5 lda=72 ldc=71 trans_b=C beta=1 batching=pointers", 4);
  check("m=9 n=7 k=12 batch=300 trans_a=C batching=varied", 4);
  check("m=150 n=100 k=70 batch=11 beta=1 batching=varied", 4);
  check("m=5 n=4 k=0 batch=3 beta=1 batching=pointers", 1);
  for (const bool beta_is_zero : {true, false}) {
    check(listed_problem({.type = GetParam(), .beta_is_zero = beta_is_zero},
                         {{3, 4, 5}, {0, 4, 5}, {6, 2, 0}, {40, 1, 9, 41, 16, 48}, {2, 0, 1}}),
          4);
  }
}

// Only kernels whose teams stay for many tiles have anything more to show at these sizes.
TEST_P(GemmConformance, MoreTilesThanAGpuHoldsAtOnce) {
  if (!queue.device().is_gpu || is_complex_type(GetParam())) GTEST_SKIP();
  check("m=2312 n=2200 k=520", 12);
  check("m=2308 n=1999 k=200 trans_a=T trans_b=T beta=1", 12);
  check("m=2305 n=3001 k=136 beta=1", 12);
  check("m=200 n=136 k=392 batch=150 stride_b=0 trans_b=T", 12);
}

TEST_P(GemmConformance, ZeroSizes) {
  for (const char* sizes : {"m=0 n=4 k=4", "m=4 n=0 k=4", "m=4 n=5 k=0", "m=4 n=5 k=0 beta=1 ldc=7",
                            "m=4 n=4 k=4 batch=0"}) {
    check(sizes, 1);
  }
}

TEST_P(GemmConformance, RandomProblems) { check_random_problems(60, 150, 3); }

using GemmAccuracy = ConformanceTest;

TEST_P(GemmAccuracy, Tf32AndSplit) {
  for (const std::string accuracy : {" accuracy=tf32", " accuracy=split"}) {
    check("m=300 n=400 k=1" + accuracy, 3);
    check("m=259 n=131 k=670 trans_b=T beta=1" + accuracy, 6);
    check("m=64 n=64 k=20000 trans_a=T" + accuracy, 6);
    check("m=72 n=40 k=96 batch=7 stride_a=0" + accuracy, 6);
    check("m=72 n=40 k=96 batch=7 batching=varied" + accuracy, 2);
  }
}

TEST_P(GemmAccuracy, F8Inputs) {
  for (const char* text : {"m=256 n=64 k=512 trans_a=T", "m=64 n=32 k=16384 trans_a=T beta=1",
                           "m=32 n=32 k=32 batch=5 trans_a=T", "m=33 n=7 k=19 trans_b=T beta=1",
                           "m=32 n=32 k=32 batch=5 stride_b=0 align=2", "m=4 n=5 k=0 beta=1"}) {
    check(problem_of(text, {{"type", "f8"}}), 4);
  }
}

INSTANTIATE_TEST_SUITE_P(Types, GemmAccuracy, testing::Values(Scalar::f32), type_name);
INSTANTIATE_TEST_SUITE_P(Types, GemmConformance, testing::ValuesIn(all_scalars), type_name);

}  // namespace
}  // namespace kerf::gemm
