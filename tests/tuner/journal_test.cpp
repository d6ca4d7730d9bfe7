#include "tuner/journal.hpp"

#include <fstream>

#include "tests/support/errors.hpp"
#include "tests/support/fake_evaluator.hpp"
#include "tests/support/folder.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

struct Killed {};

class JournalTest : public testing::Test {
 protected:
  JournalTest() {
    device.time_us = [](const Candidate& candidate, auto) {
      if (candidate.variant == "fatal") throw Killed{};
      return 12.5;
    };
  }

  /// As a new process would.
  Trial screen(const std::string& variant) {
    last_file = folder / "journal" / (unique_name() + ".trials");
    Journal journal(last_file, "", is_watched);
    return journal.replaying(device, context)->screen({variant, {}}, 0);
  }

  void append_to_file(const std::string& text) {
    std::ofstream(fs::directory_iterator(folder / "journal")->path(), std::ios::app) << text;
  }

  test::Folder folder;
  fs::path last_file;
  bool is_watched = false;
  test::FakeEvaluator device;
  TrialContext context{{{"family", std::string("gemm")}},
                       {"card", 4},
                       "uuid",
                       "cold",
                       {{"one", {"a"}}, {"two", {"b"}}, {"fatal", {"c"}}}};
};

TEST_F(JournalTest, ReplaysFinishedTrials) {
  screen("one");
  EXPECT_EQ(screen("one").samples_us, Samples{12.5});
  EXPECT_EQ(device.screened["one"], 1);
}

TEST_F(JournalTest, AChangedVariantLosesOnlyItsOwnTrials) {
  screen("one");
  screen("two");
  context.variants["two"].source = "changed";
  screen("one");
  screen("two");
  EXPECT_EQ(device.screened["one"], 1);
  EXPECT_EQ(device.screened["two"], 2);
}

TEST_F(JournalTest, AnotherDeviceOfTheModelIsTimedAgain) {
  screen("one");
  context.device_instance = "other";
  screen("one");
  EXPECT_EQ(device.screened["one"], 2);
}

TEST_F(JournalTest, AnUnfinishedTrialIsRetriedOnce) {
  EXPECT_THROW(screen("fatal"), Killed);
  EXPECT_THROW(screen("fatal"), Killed);
  EXPECT_EQ(screen("fatal").status, Status::crashed);
}

TEST_F(JournalTest, UnderASupervisorOnlyItsWordCondemns) {
  is_watched = true;
  for (int preemption = 0; preemption < 5; ++preemption) EXPECT_THROW(screen("fatal"), Killed);
  EXPECT_TRUE(Journal::record_in(last_file, {"aborted", true}));
  EXPECT_EQ(screen("fatal").error, "aborted");
}

TEST_F(JournalTest, ATornLastLineIsDropped) {
  screen("one");
  append_to_file(R"({"event":"beg)");
  screen("one");
  EXPECT_EQ(device.screened["one"], 1);
}

TEST_F(JournalTest, DamageIsNamedByItsLine) {
  screen("one");
  append_to_file("garbage\n");
  EXPECT_THAT([&] { screen("one"); }, test::refuses(".trials:4:"));
}

}  // namespace
}  // namespace kerf
