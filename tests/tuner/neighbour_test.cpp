#include "tuner/neighbour.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace kerf {
namespace {

class Neighbour : public testing::Test {
 protected:
  static ProblemKey sizes(std::int64_t m, std::int64_t n) {
    return {{"family", "gemm"}, {"m", m}, {"n", n}};
  }

  [[nodiscard]] bool serves(std::int64_t m, std::int64_t n, double lead) const {
    const double distance = std::abs(std::log2(static_cast<double>(m * n) / (1760 * 16)));
    return is_lead_enough(entry, entry.winner, 10 / lead, sizes(m, n), distance);
  }

  Entry entry{.problem = sizes(1760, 16),
              .device = {"H200", 132},
              .winner = {"thin", {{"tile_m", 16}, {"tile_n", 16}}},
              .baseline_us = 10};
};

TEST_F(Neighbour, AFurtherWaveMustBePaidForByTheLead) {
  EXPECT_TRUE(serves(132 * 16L, 16, 1.13));
  EXPECT_FALSE(serves(133 * 16L, 16, 1.13));
  EXPECT_FALSE(serves(1760, 24, 1.13));
  EXPECT_TRUE(serves(133 * 16L, 16, 2));
  EXPECT_TRUE(serves(880, 16, 1.13));
}

TEST_F(Neighbour, TilesThatAreSharedOutTakeNoFurtherWave) {
  entry.winner.config["stream_k"] = 1;
  EXPECT_TRUE(serves(133 * 16L, 16, 1.13));
}

TEST_F(Neighbour, ManySmallMatricesNeedAWideLeadForOtherSidesButNotForAnotherCount) {
  const auto batch_of = [](std::int64_t m, std::int64_t count) {
    ProblemKey problem = sizes(m, 48);
    problem["batch"] = count;
    return problem;
  };
  entry.problem = batch_of(48, 8000);
  const Candidate small{"small", {}};
  EXPECT_TRUE(is_lead_enough(entry, small, 10 / 1.3, batch_of(48, 4000), 1));
  EXPECT_FALSE(is_lead_enough(entry, small, 10 / 1.3, batch_of(96, 8000), 1));
  EXPECT_TRUE(is_lead_enough(entry, small, 10 / 1.5, batch_of(96, 8000), 1));
}

TEST_F(Neighbour, AVendorsAlgorithmNeedsAWideLeadForAnyOtherSizes) {
  entry.winner = {"cublaslt", {{"id", 66}}};
  entry.freshness.library = "cuBLASLt 130000";
  EXPECT_TRUE(serves(1760, 16, 1.03));
  EXPECT_FALSE(serves(1768, 16, 1.15));
  EXPECT_TRUE(serves(1768, 16, 1.3));
}

}  // namespace
}  // namespace kerf
