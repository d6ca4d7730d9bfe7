#include "tuner/space.hpp"

#include <gmock/gmock.h>

namespace kerf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

Space tiles() {
  Space space;
  space.axis({{{"m", 8}, {"n", 4}}, {{"m", 16}, {"n", 16}}}).axis("split", {1, 2});
  space.require("less scratch", [](const Config& c) { return c.at("m") * c.at("split") <= 16; });
  space.prefer([](const Config& c) { return c.at("split") == 1; });
  return space;
}

TEST(Space, WithoutAxesHoldsTheEmptyConfig) {
  EXPECT_THAT(Space().enumerate(), ElementsAre(Config{}));
}

TEST(Space, EnumeratesWhatIsRequiredAndPreferred) {
  EXPECT_THAT(tiles().enumerate(), ElementsAre(Config{{"m", 8}, {"n", 4}, {"split", 1}},
                                               Config{{"m", 16}, {"n", 16}, {"split", 1}}));
}

TEST(Space, AllowsWhatItDoesNotPrefer) {
  EXPECT_EQ(tiles().objection({{"m", 8}, {"n", 4}, {"split", 2}}), std::nullopt);
}

TEST(Space, NamesTheBrokenRequirement) {
  EXPECT_THAT(tiles().objection({{"m", 16}, {"n", 16}, {"split", 2}}),
              Optional(HasSubstr("less scratch")));
}

TEST(Space, TellsAChoiceFromOneThatAddsAParameter) {
  Space space;
  space.axis({{{"threads", 64}}, {{"threads", 64}, {"shares", 1}}});
  EXPECT_THAT(space.point_of({{"threads", 64}}), Optional(ElementsAre(0)));
  EXPECT_THAT(space.point_of({{"threads", 64}, {"shares", 1}}), Optional(ElementsAre(1)));
}

TEST(Space, ObjectsToConfigsOffItsAxes) {
  for (const Config& config : {Config{{"m", 8}, {"n", 16}, {"split", 1}}, Config{{"split", 1}},
                               Config{{"m", 8}, {"n", 4}, {"split", 1}, {"more", 1}}}) {
    EXPECT_THAT(tiles().objection(config), Optional(HasSubstr("has no config")));
  }
}

}  // namespace
}  // namespace kerf
