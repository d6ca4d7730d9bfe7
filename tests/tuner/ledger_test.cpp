#include "tuner/ledger.hpp"

#include <gtest/gtest.h>

#include "tests/support/folder.hpp"

namespace kerf {
namespace {

Entry entry_for(std::int64_t m, const std::string& date) {
  return {.problem = {{"family", std::string("gemm")}, {"m", m}}, .provenance = {{"date", date}}};
}

TEST(Ledger, RestoresWhatAnotherWriterOverwrote) {
  const test::Folder folder;
  Ledger first(folder / "t.json");
  Ledger second(folder / "t.json");
  first.add(entry_for(1, "1"));
  first.publish();
  std::filesystem::copy(folder / "t.json", folder / "early.json");
  second.add(entry_for(2, "2"));
  second.publish();
  std::filesystem::rename(folder / "early.json", folder / "t.json");
  EXPECT_EQ(first.publish().entries().size(), 2U);
}

TEST(Ledger, NeverReplacesANewerEntry) {
  const test::Folder folder;
  Ledger ledger(folder / "t.json");
  ledger.add(entry_for(1, "2020"));
  update_table(folder / "t.json", {{entry_for(1, "2021")}});
  EXPECT_EQ(date_of(ledger.publish().entries().at(0)), "2021");
}

}  // namespace
}  // namespace kerf
