#include "kernels/runtime/device.hpp"

#include <fmt/format.h>

#include "kernels/runtime/architecture.hpp"
#include "kernels/runtime/gpu/api.hpp"

namespace kerf {
namespace {

#if defined(KERF_CUDA)
using Properties = cudaDeviceProp;

std::string architecture_of(const Properties& properties) {
  return fmt::format("sm_{}{}", properties.major, properties.minor);
}
#else
using Properties = hipDeviceProp_t;

/// HIP appends target features, as in "gfx90a:sramecc+:xnack-".
std::string architecture_of(const Properties& properties) {
  const std::string name = properties.gcnArchName;
  return name.substr(0, name.find(':'));
}
#endif

Device describe(int index) {
  Properties properties{};
  gpu::check(KERF_GPU(GetDeviceProperties)(&properties, index), "describing the GPU");
  Device device;
  device.model = {properties.name, properties.multiProcessorCount};
  device.is_gpu = true;
  device.architecture = architecture_of(properties);
  device.index = index;
  for (const char byte : properties.uuid.bytes) {
    device.uuid += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  device.pci_address = fmt::format("{:04x}:{:02x}:{:02x}.0", properties.pciDomainID,
                                   properties.pciBusID, properties.pciDeviceID);
  device.warp_width = properties.warpSize;
  device.scratch_bytes = team_scratch_bytes(static_cast<int>(properties.sharedMemPerBlock));
  device.unit_scratch_bytes = static_cast<int>(properties.sharedMemPerMultiprocessor);
  device.cache_bytes = gpu_cache_bytes(device.architecture, properties.l2CacheSize);
  device.memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem);
  return device;
}

}  // namespace

std::vector<Device> visible_devices() {
  int count = 0;
  gpu::check<InputError>(KERF_GPU(GetDeviceCount)(&count),
                         "this kerf was built for " KERF_ARCHITECTURE " and finds no GPU");
  std::vector<Device> devices;
  devices.reserve(count);
  for (int index = 0; index < count; ++index) devices.push_back(describe(index));
  return devices;
}

std::string architecture_mismatch(const Device& device) {
  return gpu_mismatch(KERF_ARCHITECTURE, device.architecture);
}

#if !defined(KERF_WITH_NVML)
std::optional<Device> device_at_rest() { return std::nullopt; }
#endif

#if !defined(KERF_WITH_NVML) && !defined(KERF_WITH_AMDSMI)
std::optional<double> energy_meter_uj(const Device& /*device*/) { return std::nullopt; }
Provenance telemetry(const Device& /*device*/) { return {}; }
#endif

}  // namespace kerf
