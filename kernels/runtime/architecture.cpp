#include "kernels/runtime/architecture.hpp"

#include <fmt/format.h>

#include <map>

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

int team_scratch_bytes(int default_bytes) {
  // Kokkos takes 8 bytes a thread of every team's scratch, and kerf's teams have at most 256.
  return default_bytes - (8 * (256 + 2) + 256);
}

std::optional<Device> nvidia_device(const std::string& name, const std::string& architecture,
                                    int cores) {
  struct Unit {
    int cores, scratch_kib;
  };
  const std::map<std::string, Unit> units{
      {"sm_70", {64, 96}},   {"sm_80", {64, 164}},   {"sm_86", {128, 100}}, {"sm_89", {128, 100}},
      {"sm_90", {128, 228}}, {"sm_100", {128, 228}}, {"sm_120", {128, 100}}};
  if (!units.contains(architecture)) return std::nullopt;
  const Unit& unit = units.at(architecture);
  return Device{.model = {name, cores / unit.cores},
                .is_gpu = true,
                .architecture = architecture,
                .warp_width = 32,
                .scratch_bytes = team_scratch_bytes(48 << 10),
                .unit_scratch_bytes = unit.scratch_kib << 10};
}

}  // namespace kerf
