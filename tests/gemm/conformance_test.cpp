// With beta = 0 the testbed fills C with NaN, so every such case also shows that C is not read.

#include "tests/gemm/conformance.hpp"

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

TEST_P(GemmConformance, ZeroSizes) {
  for (const char* sizes : {"m=0 n=4 k=4", "m=4 n=0 k=4", "m=4 n=5 k=0", "m=4 n=5 k=0 beta=1 ldc=7",
                            "m=4 n=4 k=4 batch=0"}) {
    check(sizes, 1);
  }
}

TEST_P(GemmConformance, RandomProblems) { check_random_problems(60, 150, 3); }

INSTANTIATE_TEST_SUITE_P(Types, GemmConformance, testing::ValuesIn(all_scalars), type_name);

}  // namespace
}  // namespace kerf::gemm
