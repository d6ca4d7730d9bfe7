#include "kernels/runtime/architecture.hpp"

#include <fmt/format.h>

namespace kerf {

std::string gpu_mismatch(std::string_view built_for, std::string_view device) {
  if (built_for == device) return {};
  return fmt::format("this kerf was built for {} but the device is {}; build it on a Kokkos for {}",
                     built_for, device, device);
}

std::int64_t gpu_cache_bytes(std::string_view architecture, std::int64_t l2_bytes) {
  // HIP reports neither the Infinity Cache nor more than one die's L2. These are the largest
  // sizes of each generation: evicting too much costs only time.
  constexpr std::int64_t mib = 1 << 20;
  if (architecture.starts_with("gfx94") || architecture.starts_with("gfx95")) {
    return 256 * mib + 8 * l2_bytes;
  }
  if (architecture.starts_with("gfx1")) return 128 * mib + l2_bytes;
  return l2_bytes;
}

}  // namespace kerf
