#include "tuner/table.hpp"

#include <fstream>

#include "tests/support/errors.hpp"
#include "tests/support/folder.hpp"
#include "tuner/files.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Entry entry_for(std::int64_t m, const std::string& device, double time_us) {
  return {.problem = {{"family", std::string("gemm")}, {"m", m}, {"deterministic", true}},
          .device = {device, 132},
          .winner = {"tiled", {{"tile_m", 128}}},
          .time_us = time_us,
          .baseline_us = 20,
          .freshness = {"hash", "GNU 12", "4.7.0", ""},
          .provenance = {{"host", std::string("node1")}}};
}

class TableTest : public testing::Test {
 protected:
  test::Folder folder;
  fs::path path = folder / "table.json";
};

TEST_F(TableTest, KeepsEveryFieldOfAnEntry) {
  const Entry saved = entry_for(std::int64_t{1} << 40, "H100", 10.25);
  update_table(path, {{saved}});
  const Entry loaded = Table::load(path).entries().at(0);
  EXPECT_EQ(loaded.problem, saved.problem);
  EXPECT_EQ(loaded.device, saved.device);
  EXPECT_EQ(loaded.winner, saved.winner);
  EXPECT_EQ(loaded.time_us, saved.time_us);
  EXPECT_EQ(loaded.baseline_us, saved.baseline_us);
  EXPECT_EQ(loaded.freshness, saved.freshness);
  EXPECT_EQ(loaded.provenance, saved.provenance);
}

TEST_F(TableTest, AnUpdateReplacesOnlyTheSameProblemOnTheSameModel) {
  update_table(path, {{entry_for(1, "H100", 1), entry_for(2, "H100", 2), entry_for(1, "H200", 3)}});
  update_table(path, {{entry_for(1, "H100", 4)}});
  const Table table = Table::load(path);
  Samples times;
  for (const Entry& entry : table.entries()) times.push_back(entry.time_us);
  EXPECT_EQ(times, (Samples{4, 2, 3}));
}

TEST_F(TableTest, AnUpdateKeepsWhatItDoesNotKnow) {
  std::ofstream(path) << R"({"schema_version": 1, "site": "north", "entries": [{"problem":
    {"family": "fft"}, "device": {"name": "x"}, "variant": "v", "config": {}, "time_us": 1,
    "baseline_us": 1, "floor_us": 1, "note": "mine"}]})";
  update_table(path, {{entry_for(1, "H100", 1)}});
  EXPECT_THAT(read_file(path, 1), testing::AllOf(HasSubstr("north"), HasSubstr("mine")));
}

TEST_F(TableTest, AnUpdateKeepsLinksAndPermissions) {
  update_table(path, {});
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink(path, folder / "link.json");
  update_table(folder / "link.json", {{entry_for(1, "H100", 1)}});
  EXPECT_EQ(Table::load(path).entries().size(), 1U);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST_F(TableTest, ABadTableIsNamedAndLeftUntouched) {
  const std::map<std::string, std::string> causes{
      {"", "damaged table"},
      {"{\n\"schema_version\": 1,\n\"entries\": [{", "line 3"},
      {"[]", "not a kerf table"},
      {std::string(100000, '[') + std::string(100000, ']'), "nested"},
      {R"({"schema_version": 2, "entries": []})", "newer kerf"},
      {R"({"schema_version": 1})", "no list of entries"},
      {R"({"schema_version": 1, "entries": [{}]})", "entry 1: \"problem\" is missing"}};
  for (const auto& [text, cause] : causes) {
    std::ofstream(path) << text;
    EXPECT_THAT([&] { update_table(path, {{entry_for(1, "H100", 1)}}); }, test::refuses(cause));
    EXPECT_EQ(read_file(path, 1), text);
  }
}

}  // namespace
}  // namespace kerf
