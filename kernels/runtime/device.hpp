#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tuner/identity.hpp"

namespace kerf {

/// What spaces and timers know of a device. Plain data, so that tests can describe any device.
struct Device {
  DeviceModel model;
  bool is_gpu = false;
  std::string architecture;  ///< "sm_90", "gfx942", "x86_64"
  int index = 0;
  std::string uuid;  ///< For a CPU, its host's name.
  std::string pci_address;
  int warp_width = 1;
  int scratch_bytes = 0;         ///< What one team may ask for.
  int unit_scratch_bytes = 0;    ///< What the teams on one compute unit share.
  std::int64_t cache_bytes = 0;  ///< Up to and including the last level.
  std::int64_t memory_bytes = 0;
};

/// The devices of this build's back end. Needs no running Kokkos.
std::vector<Device> visible_devices();

/// What a Session would get, as far as the driver tells without starting a GPU: the model, the
/// architecture, the warp and the scratch. Nothing if that is in any doubt.
std::optional<Device> device_at_rest();

/// Clocks, power and driver as they are now, as far as the device tells.
Provenance telemetry(const Device& device);

/// What the device has used since some time in the past, if it tells.
std::optional<double> energy_meter_uj(const Device& device);

/// Why this build must not measure on the device; empty if it may.
std::string architecture_mismatch(const Device& device);

}  // namespace kerf
