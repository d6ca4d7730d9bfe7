#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What follows from a GPU architecture's name alone.
namespace kerf {

/// Why code built for one architecture must not be tuned on another; empty if it may.
std::string gpu_mismatch(std::string_view built_for, std::string_view device);

/// The bytes of cache in front of device memory, given the L2 size that the runtime reports.
std::int64_t gpu_cache_bytes(std::string_view architecture, std::int64_t l2_bytes);

}  // namespace kerf
