#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kernels/runtime/device.hpp"

// What follows from a GPU architecture's name alone.
namespace kerf {

/// Why code built for one architecture must not be tuned on another; empty if it may.
std::string gpu_mismatch(std::string_view built_for, std::string_view device);

/// The bytes of cache in front of device memory, given the L2 size that the runtime reports.
std::int64_t gpu_cache_bytes(std::string_view architecture, std::int64_t l2_bytes);

/// What a team may ask for, of the bytes that the GPU gives one by default.
int team_scratch_bytes(int default_bytes);

/// The facts that spaces go by, for an NVIDIA GPU with that many CUDA cores. Nothing for an
/// architecture that is not known here.
std::optional<Device> nvidia_device(const std::string& name, const std::string& architecture,
                                    int cores);

}  // namespace kerf
