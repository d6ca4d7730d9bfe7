#include "tuner/statistics.hpp"

#include <gtest/gtest.h>

namespace kerf {
namespace {

TEST(Statistics, MedianAndGeometricMean) {
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
  EXPECT_DOUBLE_EQ(geometric_mean({1, 4, 16}), 4);
}

TEST(Statistics, PairingCancelsDrift) {
  const Samples baseline{100, 110, 120, 130, 140, 150, 160, 170, 180};
  Samples challenger = baseline;
  for (double& time : challenger) time /= 1.05;
  EXPECT_DOUBLE_EQ(paired_speedup(challenger, baseline), 1.05);
  EXPECT_TRUE(clearly_faster(challenger, baseline, 1.02));
  EXPECT_FALSE(clearly_faster(challenger, baseline, 1.06));
}

TEST(Statistics, ALeadCountsOnlyIfTheGpusExtraMicrosecondCannotExplainIt) {
  const Samples bumped{10, 10, 10, 11.2, 11.2, 11.2, 11.2, 11.2, 11.2};
  EXPECT_FALSE(clearly_faster(Samples(9, 9.9), bumped, 1.05));
  const Samples scattered{58, 58, 58, 62, 63, 63, 63, 64, 65};
  EXPECT_TRUE(clearly_faster(Samples(9, 57.9), scattered, 1.015));
}

TEST(Statistics, WinningSixRoundsOfNineIsChance) {
  EXPECT_FALSE(clearly_faster({5, 5, 5, 5, 5, 5, 11, 11, 11}, Samples(9, 10), 1.02));
  EXPECT_TRUE(clearly_faster({5, 5, 5, 5, 5, 5, 5, 5, 11}, Samples(9, 10), 1.02));
}

}  // namespace
}  // namespace kerf
