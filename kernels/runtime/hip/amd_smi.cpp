#include <amd_smi/amdsmi.h>

#include <cstdio>

#include "kernels/runtime/device.hpp"

namespace kerf {
namespace {

bool succeeded(amdsmi_status_t status) { return status == AMDSMI_STATUS_SUCCESS; }

/// AMD SMI marks what a device does not report with all bits set, in 16 or 32 bits.
bool is_reported(std::uint64_t reading) { return reading != 0 && reading < 0xFFFF; }

// AMD SMI numbers devices in its own order and ignores HIP_VISIBLE_DEVICES.
amdsmi_processor_handle handle_of(const Device& device) {
  static const bool is_running = succeeded(amdsmi_init(AMDSMI_INIT_AMD_GPUS));
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned slot = 0;
  if (!is_running ||
      std::sscanf(device.pci_address.c_str(), "%x:%x:%x", &domain, &bus, &slot) != 3) {
    return nullptr;
  }
  amdsmi_bdf_t address{};
  address.as_uint = std::uint64_t{domain} << 16 | bus << 8 | slot << 3;
  amdsmi_processor_handle handle = nullptr;
  return succeeded(amdsmi_get_processor_handle_from_bdf(address, &handle)) ? handle : nullptr;
}

}  // namespace

std::optional<double> energy_meter_uj(const Device& device) {
  amdsmi_processor_handle handle = handle_of(device);
  std::uint64_t ticks = 0;
  float microjoules_a_tick = 0;
  std::uint64_t time = 0;
  if (handle == nullptr ||
      !succeeded(amdsmi_get_energy_count(handle, &ticks, &microjoules_a_tick, &time)))
    return std::nullopt;
  return static_cast<double>(ticks) * microjoules_a_tick;
}

Provenance telemetry(const Device& device) {
  amdsmi_processor_handle handle = handle_of(device);
  if (handle == nullptr) return {};
  Provenance facts;
  const auto note = [&](const char* name, std::uint64_t reading) {
    if (is_reported(reading)) facts[name] = static_cast<std::int64_t>(reading);
  };
  if (amdsmi_clk_info_t clock{};
      succeeded(amdsmi_get_clock_info(handle, AMDSMI_CLK_TYPE_GFX, &clock))) {
    note("core_clock_mhz", clock.clk);
  }
  if (amdsmi_clk_info_t clock{};
      succeeded(amdsmi_get_clock_info(handle, AMDSMI_CLK_TYPE_MEM, &clock))) {
    note("memory_clock_mhz", clock.clk);
  }
  if (amdsmi_power_info_t power{}; succeeded(amdsmi_get_power_info(handle, &power))) {
    // Up to MI200 devices report an average, from MI300 the current value.
    note("power_w", power.average_socket_power);
    note("power_w", power.current_socket_power);
  }
  if (amdsmi_power_cap_info_t cap{}; succeeded(amdsmi_get_power_cap_info(handle, 0, &cap))) {
    note("power_limit_w", cap.power_cap / 1000000);
  }
  if (amdsmi_driver_info_t driver{}; succeeded(amdsmi_get_gpu_driver_info(handle, &driver))) {
    facts["driver"] = std::string(driver.driver_version);
  }
  return facts;
}

}  // namespace kerf
