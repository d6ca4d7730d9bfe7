#include "tuner/exploration.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace kerf {
namespace {

Space cube(int axes, int side) {
  std::vector<std::int64_t> values(side);
  std::iota(values.begin(), values.end(), 0);
  Space space;
  for (int axis = 0; axis < axes; ++axis)
    space.axis(std::string(1, static_cast<char>('a' + axis)), values);
  return space;
}

/// Least where every parameter is 5, and failing where a is below 3.
std::optional<double> bowl(const Config& config) {
  double cost = 10;
  for (const auto& [name, value] : config) cost += std::pow(value - 5, 2);
  return config.at("a") < 3 ? std::nullopt : std::optional(cost);
}

struct Path {
  Path(const Space& space, const Effort& effort, const std::vector<Config>& hints = {}) {
    const auto evaluate = [&](const Config& config) {
      configs.push_back(config);
      least = std::min(least, bowl(config).value_or(HUGE_VAL));
      return bowl(config);
    };
    explore(space, effort, {evaluate, [&] { return hints; }});
    EXPECT_EQ(std::set(configs.begin(), configs.end()).size(), configs.size());
  }

  std::vector<Config> configs;
  double least = HUGE_VAL;
};

TEST(Exploration, OnlyUnprunedTimesWhatIsNotPreferred) {
  Space space;
  space.axis("a", {1, 2, 3, 4, 5});
  space.require("less than 5", [](const Config& config) { return config.at("a") < 5; });
  space.prefer([](const Config& config) { return config.at("a") < 3; });
  EXPECT_EQ(Path(space, {Strategy::exhaustive}).configs.size(), 2U);
  EXPECT_EQ(Path(space, {Strategy::unpruned}).configs.size(), 4U);
}

TEST(Exploration, SweepsASmallSpace) {
  EXPECT_EQ(Path(cube(2, 5), {}).configs, cube(2, 5).enumerate());
}

TEST(Exploration, EveryStrategyCanExhaustASpace) {
  for (const Strategy strategy : {Strategy::model, Strategy::random, Strategy::exhaustive})
    EXPECT_EQ(Path(cube(2, 7), {strategy, 1000}).configs.size(), 49U);
}

TEST(Exploration, TheModelFindsWhatChanceDoesNotAndAvoidsFailures) {
  const Path guided(cube(4, 8), {Strategy::model, 70});
  EXPECT_EQ(guided.least, 10);
  EXPECT_GT(Path(cube(4, 8), {Strategy::random, 70}).least, 10);
  const auto failures = std::count_if(guided.configs.begin(), guided.configs.end(),
                                      [](const Config& c) { return !bowl(c); });
  EXPECT_LT(failures, 70 * 3 / 8);
}

TEST(Exploration, IsAFunctionOfItsSeed) {
  const auto path = [](std::uint64_t seed) {
    return Path(cube(4, 8), {Strategy::model, 20, seed}).configs;
  };
  EXPECT_EQ(path(1), path(1));
  EXPECT_NE(path(1), path(2));
}

TEST(Exploration, NeverListsABillionPoints) {
  int questions = 0;
  Space space = cube(9, 10);
  space.require("an even b",
                [&](const Config& c) { return ++questions > 0 && c.at("b") % 2 == 0; });
  const Path path(space, {Strategy::model, 40});
  EXPECT_LT(questions, 100000);
  ASSERT_EQ(path.configs.size(), 40U);
  for (const Config& config : path.configs) EXPECT_EQ(config.at("b") % 2, 0);
}

TEST(Exploration, StartsFromHintsThatItsSpaceHas) {
  const Config best{{"a", 5}, {"b", 5}, {"c", 5}};
  const Path path(cube(3, 8), {}, {{{"a", 99}}, best, best});
  EXPECT_EQ(path.configs.front(), best);
  EXPECT_LT(path.configs.size(), 100U);
}

TEST(Exploration, EndsWhenEverythingFails) { EXPECT_LT(Path(cube(5, 3), {}).configs.size(), 60U); }

}  // namespace
}  // namespace kerf
