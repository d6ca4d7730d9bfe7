#include "kernels/runtime/architecture.hpp"

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace kerf
