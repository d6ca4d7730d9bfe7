#include "kernels/measure/timer.hpp"

#include <gmock/gmock.h>

namespace kerf {
namespace {

TEST(Timer, InterleavesWithARotatingStarter) {
  const Queue queue;
  if (queue.device().is_gpu) GTEST_SKIP() << "a GPU's timer may take a sample again";
  std::string order;
  Timer timer(queue, Cache::cold);
  const auto samples = timer.interleave({[&] { order += 'a'; }, [&] { order += 'b'; }}, 3);
  EXPECT_EQ(order, "abbaab");
  EXPECT_THAT(samples, testing::Each(testing::SizeIs(3)));
}

}  // namespace
}  // namespace kerf
