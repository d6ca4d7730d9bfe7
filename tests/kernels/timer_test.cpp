#include "kernels/measure/timer.hpp"

#include <gmock/gmock.h>

namespace kerf {
namespace {

TEST(Timer, InterleavesWithARotatingStarter) {
  std::string order;
  const auto samples =
      interleave(2, 3, [&](std::size_t run) { return (order += "ab"[run]).size(); });
  EXPECT_EQ(order, "abbaab");
  EXPECT_THAT(samples, testing::Each(testing::SizeIs(3)));
}

}  // namespace
}  // namespace kerf
