#include "kernels/runtime/architecture.hpp"

#include <gmock/gmock.h>

#include "kernels/runtime/queue.hpp"

namespace kerf {
namespace {

TEST(Architecture, AMismatchNamesBothSides) {
  EXPECT_EQ(gpu_mismatch("sm_90", "sm_90"), "");
  EXPECT_THAT(gpu_mismatch("sm_80", "sm_90"),
              testing::HasSubstr("built for sm_80 but the device is sm_90"));
  EXPECT_NE(gpu_mismatch("gfx90a", "gfx942"), "");
}

TEST(Architecture, EvictionCoversTheInfinityCache) {
  EXPECT_EQ(gpu_cache_bytes("sm_90", 50 << 20), 50 << 20);
  EXPECT_EQ(gpu_cache_bytes("gfx90a", 8 << 20), 8 << 20);
  EXPECT_EQ(gpu_cache_bytes("gfx942", 4 << 20), (256 + 32) << 20);
  EXPECT_GE(gpu_cache_bytes("gfx1100", 6 << 20), (96 + 6) << 20);
}

TEST(Architecture, CoresGiveTheComputeUnits) {
  EXPECT_EQ(nvidia_device("H100", "sm_90", 16896)->model.compute_units, 132);
  EXPECT_EQ(nvidia_device("A100", "sm_80", 6912)->model.compute_units, 108);
  EXPECT_EQ(nvidia_device("RTX 4090", "sm_89", 16384)->model.compute_units, 128);
  EXPECT_FALSE(nvidia_device("a later one", "sm_200", 16384));
}

TEST(Architecture, ADeviceAtRestIsTheOneThatRuns) {
  const auto at_rest = device_at_rest();
  if (!at_rest) GTEST_SKIP() << "only NVML describes a device at rest";
  const auto facts = [](const Device& d) {
    return std::tuple(d.model, d.architecture, d.warp_width, d.scratch_bytes, d.unit_scratch_bytes);
  };
  EXPECT_EQ(facts(*at_rest), facts(Queue().device()));
}

}  // namespace
}  // namespace kerf
