#include "tuner/search.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/fake_evaluator.hpp"

namespace kerf {
namespace {

using test::FakeEvaluator;

struct Times {
  std::string variant;
  double screening_us, racing_us;
};

Outcome search(Evaluator& evaluator, const std::vector<Candidate>& candidates,
               double calls = HUGE_VAL) {
  std::vector<NamedSpace> spaces;
  spaces.reserve(candidates.size());
  for (const auto& [variant, config] : candidates)
    spaces.push_back({variant, Space().axis({config})});
  return kerf::search(evaluator, spaces, {.calls = calls});
}

Outcome search_among(const std::vector<Times>& all) {
  FakeEvaluator evaluator;
  evaluator.time_us = [&](const Candidate& candidate, FakeEvaluator::Stage stage) {
    const Times& times = all.at(candidate.config.at("index"));
    return stage == FakeEvaluator::screening ? times.screening_us : times.racing_us;
  };
  std::vector<Candidate> candidates;
  candidates.reserve(all.size());
  for (const Times& times : all) {
    candidates.push_back({times.variant, {{"index", std::ssize(candidates)}}});
  }
  return search(evaluator, candidates);
}

TEST(Search, ReportsFreshTimesOfWinnerAndBaseline) {
  const Outcome outcome = search_among({{"vendor", 100, 104}, {"slow", 90, 90}, {"fast", 40, 42}});
  EXPECT_EQ(outcome.winner->candidate.variant, "fast");
  EXPECT_EQ(median(outcome.winner->trial.samples_us), 42);
  EXPECT_EQ(median(outcome.baseline->trial.samples_us), 104);
  EXPECT_EQ(outcome.best_of_variant.size(), 3U);
}

TEST(Search, TheRaceOverrulesALuckyScreening) {
  const Outcome outcome = search_among({{"vendor", 100, 100}, {"lucky", 48, 60}, {"good", 50, 50}});
  EXPECT_EQ(outcome.winner->candidate.variant, "good");
}

TEST(Search, ATieKeepsTheBaseline) {
  EXPECT_EQ(search_among({{"vendor", 100, 100}, {"twin", 95, 99}}).winner->candidate.variant,
            "vendor");
}

/// Against a baseline of 25 us, with another time in each race that confirms it.
Outcome search_with_races(const std::vector<double>& races_us) {
  FakeEvaluator evaluator;
  evaluator.time_us = [&](const Candidate& candidate, FakeEvaluator::Stage stage) {
    if (candidate.variant == "vendor") return 25.0;
    return stage == FakeEvaluator::screening ? 20 : races_us.at(evaluator.races - 1);
  };
  return search(evaluator, std::vector<Candidate>{{"vendor", {}}, {"own", {}}});
}

TEST(Search, ANarrowLeadMustHoldInEveryRace) {
  EXPECT_EQ(search_with_races({22, 22, 22, 24.9}).winner->candidate.variant, "own");
  EXPECT_EQ(search_with_races({22, 22, 22, 26}).winner->candidate.variant, "vendor");
  EXPECT_EQ(search_with_races({26}).winner->candidate.variant, "vendor");
  EXPECT_EQ(search_with_races({19}).winner->candidate.variant, "own");
}

TEST(Search, AllRacesTogetherDecideWhetherALeadIsEnough) {
  EXPECT_EQ(search_with_races({24.5, 24.5, 24.5, 24.5}).winner->candidate.variant, "own");
  EXPECT_EQ(search_with_races({22, 24.9, 24.9, 24.9}).winner->candidate.variant, "vendor");
}

TEST(Search, TheTimesOfAMiddlingRaceAreKept) {
  EXPECT_EQ(median(search_with_races({21, 24, 22, 23}).winner->trial.samples_us), 23);
}

TEST(Search, ACandidateThatFailsAnyCheckCannotWin) {
  const Outcome outcome =
      search_among({{"vendor", 100, 100}, {"wrong", -1, 1}, {"flaky", 2, -1}, {"good", 50, 50}});
  EXPECT_EQ(outcome.winner->candidate.variant, "good");
  EXPECT_EQ(outcome.failures.size(), 2U);
}

TEST(Search, AWrongBaselineLosesToo) {
  const Outcome outcome = search_among({{"vendor", -1, -1}, {"good", 500, 500}});
  EXPECT_EQ(outcome.winner->candidate.variant, "good");
  EXPECT_FALSE(outcome.baseline);
  EXPECT_FALSE(search_among({{"vendor", -1, -1}}).winner);
}

TEST(Search, TheBaselineIsTheFasterOfTheVendorsAlgorithms) {
  const Outcome outcome = search_among({{"vendor", 100, 100}, {"vendor", 80, 80}, {"own", 40, 40}});
  EXPECT_EQ(median(outcome.baseline->trial.samples_us), 80);
}

TEST(Search, SetUpCountsForAFiniteNumberOfCalls) {
  FakeEvaluator evaluator;
  evaluator.time_us = [](const Candidate& c, auto) { return c.variant == "vendor" ? 100 : 60; };
  evaluator.setup_us = {{"vendor", 200}, {"converts", 4200}};
  const std::vector<Candidate> candidates{{"vendor", {}}, {"converts", {}}};
  EXPECT_EQ(search(evaluator, candidates, 90).winner->candidate.variant, "vendor");
  EXPECT_EQ(search(evaluator, candidates, 120).winner->candidate.variant, "converts");
  EXPECT_EQ(break_even_calls(search(evaluator, candidates)), 100);
}

TEST(Search, NoiseAloneRarelyUnseatsTheBaseline) {
  std::mt19937 random(1);
  FakeEvaluator evaluator;
  evaluator.time_us = [&](const Candidate&, FakeEvaluator::Stage) {
    return std::normal_distribution(100.0, 3.0)(random);
  };
  std::vector<Candidate> candidates{{"vendor", {}}};
  for (int i = 0; i < 20; ++i) candidates.push_back({"twin", {{"index", i}}});
  int upsets = 0;
  for (int run = 0; run < 200; ++run) {
    upsets += search(evaluator, candidates).winner->candidate.variant == "twin" ? 1 : 0;
  }
  EXPECT_LE(upsets, 4);
}

}  // namespace
}  // namespace kerf
