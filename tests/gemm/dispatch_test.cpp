#include "kernels/gemm/dispatch.hpp"

#include <gtest/gtest.h>

#include "kernels/dispatch.hpp"
#include "tests/gemm/problems.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

class Dispatch : public testing::Test {
 protected:
  Dispatch() {
    for (const Candidate& candidate : candidates_in(spaces(variants, tuned, queue))) {
      if (candidate.variant == "small") entry.winner = candidate;
    }
    for (const ListedVariant& variant : variants) {
      if (variant.name == "small") entry.freshness = freshness(variant);
    }
  }

  Choice choice_for(const std::string& text) {
    Table table;
    table.put(entry);
    Choice choice = choose(variants, problem_of(text), table, queue).choice;
    const Choice at_rest = choose(variants, problem_of(text), table, Queue(queue.device())).choice;
    EXPECT_EQ(at_rest.match, choice.match);
    EXPECT_EQ(at_rest.candidate, choice.candidate);
    return choice;
  }

  Queue queue;
  Variants variants = variants_for(Scalar::f64);
  Candidate vendor{variants.front().name, {}};
  Problem tuned = problem_of("m=48 n=48 k=48 batch=1000");
  Entry entry{key_of(tuned), queue.device().model};
};

TEST_F(Dispatch, ANeighboursWinnerRunsOnlyWhereItIsLegal) {
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=1000").match, Match::exact);
  EXPECT_EQ(choice_for("m=40 n=50 k=48 batch=900").candidate, entry.winner);
  EXPECT_EQ(choice_for("m=96 n=96 k=96 batch=1000").candidate, vendor);
}

TEST_F(Dispatch, ANarrowLeadServesOnlyCloseNeighbours) {
  entry.time_us = 100;
  entry.baseline_us = 110;
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=900").candidate, entry.winner);
  EXPECT_EQ(choice_for("m=32 n=32 k=32 batch=1000").candidate, vendor);
}

TEST_F(Dispatch, AnotherModelsEntryLeavesTheVendorsCall) {
  entry.device.name = "another";
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=1000").match, Match::fallback);
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=1000").candidate, vendor);
}

TEST_F(Dispatch, AConfigThatThisBuildLacksIsStaleAndNeverRuns) {
  entry.winner.config["threads"] = 7;
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=1000").match, Match::stale);
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=1000").candidate, vendor);
}

TEST_F(Dispatch, OnlyARunningDeviceCanJudgeALibrarysAlgorithmForAnotherProblemOrBuild) {
  for (ListedVariant& variant : variants) variant.has_open_space = variant.name == "small";
  EXPECT_EQ(choice_for("m=48 n=48 k=48 batch=1000").candidate, entry.winner);
  EXPECT_THROW(choice_for("m=48 n=48 k=48 batch=900"), NeedsDevice);
  entry.freshness.source = "older";
  EXPECT_THROW(choice_for("m=48 n=48 k=48 batch=1000"), NeedsDevice);
}

TEST_F(Dispatch, AnEntryTellsTheVersionOnlyOfItsWinnersLibraryInTheSameFiles) {
  ListedVariant variant = variants.front();
  variant.library_version = [] { return std::string("asked"); };
  entry.winner = vendor;
  entry.freshness.library = "stored";
  EXPECT_EQ(freshness(variant, entry, "").library, "asked");
  entry.provenance["libraries"] = std::string("these");
  EXPECT_EQ(freshness(variant, entry, "these").library, "stored");
  EXPECT_EQ(freshness(variant, entry, "others").library, "asked");
  entry.winner.variant = "small";
  EXPECT_EQ(freshness(variant, entry, "these").library, "asked");
}

TEST_F(Dispatch, DeterministicProblemsShutOutVariantsThatMayVary) {
  for (ListedVariant& variant : variants) variant.is_repeatable = variant.name != "small";
  tuned.deterministic = true;
  for (const Candidate& candidate : candidates_in(spaces(variants, tuned, queue))) {
    EXPECT_NE(candidate.variant, "small");
  }
  EXPECT_THROW(prepare(variants, tuned, entry.winner, queue), Unsupported);
}

}  // namespace
}  // namespace kerf::gemm
