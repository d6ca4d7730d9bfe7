#include "tuner/lookup.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace kerf {
namespace {

class LookupTest : public testing::Test {
 protected:
  LookupTest() {
    for (const std::int64_t m : {10, 20}) {
      table.put({.problem = {{"m", m}},
                 .device = device,
                 .winner = {"tiled", {{"tile", m}}},
                 .freshness = now});
    }
  }

  Answer ask(std::int64_t m) {
    const auto distance = [m](const ProblemKey& stored) {
      const double apart =
          std::abs(static_cast<double>(std::get<std::int64_t>(stored.at("m")) - m));
      return apart < 50 ? std::optional(apart) : std::nullopt;
    };
    return lookup(table, {{{"m", m}},
                          device,
                          distance,
                          [&](const std::string&, const Entry&) { return std::optional(now); },
                          [&](const Candidate& c) { return c.config.at("tile") != illegal_tile; }});
  }

  Table table;
  DeviceModel device{"H100", 132};
  Freshness now{"hash", "compiler", "4.7", "library 1"};
  std::int64_t illegal_tile = 0;
};

TEST_F(LookupTest, AnswersExactNearestOrDefault) {
  EXPECT_EQ(ask(10).match, Match::exact);
  EXPECT_EQ(ask(17).match, Match::nearest);
  EXPECT_EQ(ask(17).entry->winner.config.at("tile"), 20);
  EXPECT_EQ(ask(1000).match, Match::fallback);
}

TEST_F(LookupTest, PassesOverANeighbourThatCannotRunTheProblem) {
  illegal_tile = 20;
  EXPECT_EQ(ask(17).entry->winner.config.at("tile"), 10);
}

TEST_F(LookupTest, ASliceOfTheDeviceIsAnotherModel) {
  device.compute_units = 60;
  EXPECT_EQ(ask(10).match, Match::fallback);
}

TEST_F(LookupTest, OtherDevicesGiveHintsButNoAnswers) {
  device.name = "MI300X";
  EXPECT_EQ(ask(10).match, Match::fallback);
  const auto distance = [](const ProblemKey& stored) {
    return stored.at("m") == Value(std::int64_t{20}) ? 0 : 1;
  };
  EXPECT_EQ(hints_from(table, {{}, device, distance}).at(0).config.at("tile"), 20);
}

TEST_F(LookupTest, AStaleKernelStillRuns) {
  now.compiler = "newer";
  EXPECT_EQ(ask(10).match, Match::stale);
  EXPECT_TRUE(ask(10).accepted);
}

TEST_F(LookupTest, ADroppedWinnerGivesWayToTheNextThatBeatTheBaseline) {
  now.library.clear();
  const Candidate winner{"tiled", {{"tile", 2}}};
  const Candidate second{"direct", {{"tile", 4}}};
  for (const double second_us : {9, 11}) {
    table.put({.problem = {{"m", 100}},
               .device = device,
               .winner = winner,
               .time_us = 5,
               .baseline_us = 10,
               .best_of_variant = {{winner, 5}, {second, second_us}},
               .freshness = {"older hash"}});
    illegal_tile = 2;
    for (const std::int64_t m : {100, 101}) {
      const Answer answer = ask(m);
      EXPECT_EQ(answer.match, Match::stale);
      EXPECT_EQ(answer.accepted,
                second_us < 10 ? &answer.entry->best_of_variant[1].candidate : nullptr);
    }
  }
}

TEST_F(LookupTest, ATileCutToOneSizeServesNoOther) {
  for (const std::string variant : {"wgmma_single", "wgmma"}) {
    Table one;
    one.put({.problem = {{"family", "gemm"}, {"m", 4096}},
             .device = device,
             .winner = {variant, {}},
             .time_us = 5,
             .baseline_us = 10});
    const auto is_served = [&](std::int64_t m) {
      const Query query{{{"family", "gemm"}, {"m", m}}, {}, [](const ProblemKey&) { return 0.5; }};
      return lookup_as_stored(one, "", query).accepted != nullptr;
    };
    EXPECT_TRUE(is_served(4096));
    EXPECT_EQ(is_served(6144), variant == "wgmma");
  }
}

TEST_F(LookupTest, AStaleVendorAlgorithmDoesNotRun) {
  now.library = "library 2";
  EXPECT_EQ(ask(10).match, Match::stale);
  EXPECT_FALSE(ask(10).accepted);
}

}  // namespace
}  // namespace kerf
