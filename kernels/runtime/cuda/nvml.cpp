// The calls named for throttling are the ones that drivers of CUDA 12.0 have too.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <dlfcn.h>
#include <nvml.h>

#include <array>
#include <cstdlib>

#include "kernels/runtime/architecture.hpp"
#include "kernels/runtime/device.hpp"

// NVML comes with the driver. Loading it late lets the program start on nodes that have none.
#define KERF_NVML(function, ...) call<decltype(function)>(#function __VA_OPT__(, ) __VA_ARGS__)

namespace kerf {
namespace {

template <class Function, class... Arguments>
bool call(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  auto* function = library != nullptr ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
  return function != nullptr && function(arguments...) == NVML_SUCCESS;
}

std::string throttle_text(unsigned long long reasons) {
  const std::map<unsigned long long, std::string> names{
      {nvmlClocksThrottleReasonApplicationsClocksSetting, "clock_setting"},
      {nvmlClocksThrottleReasonSwPowerCap, "power_cap"},
      {nvmlClocksThrottleReasonHwSlowdown, "hardware_slowdown"},
      {nvmlClocksThrottleReasonSwThermalSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown,
       "heat"},
      {nvmlClocksThrottleReasonHwPowerBrakeSlowdown, "power_brake"}};
  std::string text;
  for (const auto& [bits, name] : names) {
    if ((reasons & bits) != 0) text += (text.empty() ? "" : "+") + name;
  }
  return text.empty() ? "none" : text;
}

bool start() {
  static const bool is_running = KERF_NVML(nvmlInit_v2);
  return is_running;
}

// NVML numbers devices in its own order and ignores CUDA_VISIBLE_DEVICES.
nvmlDevice_t handle_of(const Device& device) {
  nvmlDevice_t handle = nullptr;
  const bool is_found =
      start() && KERF_NVML(nvmlDeviceGetHandleByPciBusId_v2, device.pci_address.c_str(), &handle);
  return is_found ? handle : nullptr;
}

/// Nothing for a GPU that is cut into instances.
std::optional<Device> describe(unsigned index) {
  nvmlDevice_t handle = nullptr;
  if (!KERF_NVML(nvmlDeviceGetHandleByIndex_v2, index, &handle)) return std::nullopt;
  unsigned mig = NVML_DEVICE_MIG_DISABLE;
  unsigned pending = 0;
  KERF_NVML(nvmlDeviceGetMigMode, handle, &mig, &pending);
  std::array<char, NVML_DEVICE_NAME_V2_BUFFER_SIZE> name{};
  int major = 0;
  int minor = 0;
  unsigned cores = 0;
  if (mig != NVML_DEVICE_MIG_DISABLE ||
      !KERF_NVML(nvmlDeviceGetName, handle, name.data(), unsigned{name.size()}) ||
      !KERF_NVML(nvmlDeviceGetCudaComputeCapability, handle, &major, &minor) ||
      !KERF_NVML(nvmlDeviceGetNumGpuCores, handle, &cores))
    return std::nullopt;
  return nvidia_device(name.data(), "sm_" + std::to_string(10 * major + minor),
                       static_cast<int>(cores));
}

}  // namespace

std::optional<Device> device_at_rest() {
  unsigned count = 0;
  // Under MPS a process may get fewer compute units.
  if (std::getenv("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE") != nullptr || !start() ||
      !KERF_NVML(nvmlDeviceGetCount_v2, &count))
    return std::nullopt;
  // Which of a node's GPUs a process gets does not matter if all are alike.
  auto first = describe(0);
  if (!first || !architecture_mismatch(*first).empty()) return std::nullopt;
  for (unsigned index = 1; index < count; ++index) {
    if (describe(index).value_or(Device{}).model != first->model) return std::nullopt;
  }
  return first;
}

std::optional<double> energy_meter_uj(const Device& device) {
  nvmlDevice_t handle = handle_of(device);
  unsigned long long millijoules = 0;
  if (handle == nullptr || !KERF_NVML(nvmlDeviceGetTotalEnergyConsumption, handle, &millijoules))
    return std::nullopt;
  return 1e3 * static_cast<double>(millijoules);
}

Provenance telemetry(const Device& device) {
  nvmlDevice_t handle = handle_of(device);
  if (handle == nullptr) return {};
  Provenance facts;
  unsigned reading = 0;
  if (KERF_NVML(nvmlDeviceGetClockInfo, handle, NVML_CLOCK_SM, &reading)) {
    facts["core_clock_mhz"] = std::int64_t{reading};
  }
  if (KERF_NVML(nvmlDeviceGetClockInfo, handle, NVML_CLOCK_MEM, &reading)) {
    facts["memory_clock_mhz"] = std::int64_t{reading};
  }
  if (KERF_NVML(nvmlDeviceGetPowerUsage, handle, &reading)) {
    facts["power_w"] = std::int64_t{reading / 1000};
  }
  if (KERF_NVML(nvmlDeviceGetEnforcedPowerLimit, handle, &reading)) {
    facts["power_limit_w"] = std::int64_t{reading / 1000};
  }
  if (unsigned long long reasons = 0;
      KERF_NVML(nvmlDeviceGetCurrentClocksThrottleReasons, handle, &reasons)) {
    facts["throttle"] = throttle_text(reasons);
  }
  std::array<char, NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE> driver{};
  if (KERF_NVML(nvmlSystemGetDriverVersion, driver.data(), unsigned{driver.size()})) {
    facts["driver"] = std::string(driver.data());
  }
  return facts;
}

}  // namespace kerf
