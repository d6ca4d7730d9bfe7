#include "kernels/measure/cooling.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace kerf {
namespace {

Provenance reading(std::int64_t clock_mhz, const std::string& throttle) {
  return {{"core_clock_mhz", clock_mhz}, {"throttle", throttle}};
}

/// How many of the readings a device has given once those problems have begun.
std::size_t readings_taken(const std::vector<Provenance>& readings,
                           const std::vector<double>& floors_us,
                           std::chrono::milliseconds patience = std::chrono::hours(1)) {
  std::size_t taken = 0;
  Cooling cooling([&] { return readings.at(taken++); }, patience);
  for (const double floor_us : floors_us) cooling.before_problem(floor_us);
  return taken;
}

const Provenance cool = reading(1980, "none");
const Provenance capped = reading(1980, "power_cap+heat");

TEST(Cooling, OnlyAShortProblemWaitsForThePowerLimitToLift) {
  EXPECT_EQ(readings_taken({capped, capped, cool}, {10}), 3);
  EXPECT_EQ(readings_taken({capped, capped, cool}, {1000}), 1);
}

TEST(Cooling, AClockBelowAnEarlierOneIsWaitedForToo) {
  EXPECT_EQ(readings_taken({cool, reading(1605, "none"), reading(1965, "none")}, {1000, 10}), 3);
}

TEST(Cooling, ALimitThatStaysIsWaitedForOnce) {
  EXPECT_EQ(readings_taken({capped, capped}, {10, 10}, std::chrono::milliseconds(0)), 1);
}

TEST(Cooling, ACpuIsNotWaitedFor) {
  const auto cpu_at = [](std::int64_t mhz) { return Provenance{{"core_clock_mhz", mhz}}; };
  EXPECT_EQ(readings_taken({cpu_at(3000), cpu_at(1500)}, {10, 10}), 2);
}

}  // namespace
}  // namespace kerf
