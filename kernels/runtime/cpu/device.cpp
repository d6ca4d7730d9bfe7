#include "kernels/runtime/device.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "kerf/config.hpp"
#include "kernels/runtime/cpu/proc.hpp"
#include "kernels/runtime/host.hpp"

namespace kerf {
namespace {

/// The sum over levels, as one core sees them.
std::int64_t cache_bytes() {
  std::int64_t total = 0;
  for (int index = 0;; ++index) {
    std::ifstream file("/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index) +
                       "/size");
    std::int64_t kib = 0;
    if (!(file >> kib)) break;
    total += kib << 10;
  }
  constexpr std::int64_t if_unreported = 64 << 20;
  return total > 0 ? total : if_unreported;
}

}  // namespace

std::vector<Device> visible_devices() {
  utsname system{};
  uname(&system);
  Device device;
  device.architecture = system.machine;
  device.model.name = proc_field("/proc/cpuinfo", "model name").value_or(device.architecture);
  device.model.compute_units = static_cast<int>(std::thread::hardware_concurrency());
  device.uuid = host_name();
  // Stays in a first-level cache, and with its alignment in the 32 KiB that Kokkos allows.
  device.scratch_bytes = 31 << 10;
  device.unit_scratch_bytes = device.scratch_bytes;
  device.cache_bytes = cache_bytes();
  device.memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return {device};
}

// How many cores count is for Kokkos to say, which starts at once on a CPU.
std::optional<Device> device_at_rest() { return std::nullopt; }

Provenance telemetry(const Device& /*device*/) {
  const auto megahertz = proc_field("/proc/cpuinfo", "cpu MHz");
  if (!megahertz) return {};
  return {{"core_clock_mhz", std::int64_t{std::stol(*megahertz)}}};
}

std::optional<double> energy_meter_uj(const Device& /*device*/) { return std::nullopt; }

std::string architecture_mismatch(const Device& /*device*/) {
  const auto lacks = [](const char* extension) {
    return std::string("this kerf was built for a processor with ") + extension +
           ", which this one lacks; build it here, or set KERF_HOST_ARCH";
  };
#ifdef KERF_NEEDS_AVX512F
  if (!__builtin_cpu_supports("avx512f")) return lacks("AVX-512");
#endif
#ifdef KERF_NEEDS_AVX2
  if (!__builtin_cpu_supports("avx2")) return lacks("AVX2");
#endif
  static_cast<void>(lacks);
  return {};
}

}  // namespace kerf
