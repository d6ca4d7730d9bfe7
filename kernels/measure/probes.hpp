#pragma once

#include <cstdint>

#include "kernels/runtime/queue.hpp"

// Small kernels that measuring needs.
namespace kerf {

/// Reads a zeroed buffer from end to end. Writing would leave dirty lines in the cache, whose
/// write-back the next kernel would be charged for.
void read_through(const Queue& queue, const Buffer& zeros);

/// Keeps one thread of the device busy for roughly that long, touching no memory.
void keep_busy(const Queue& queue, int microseconds, const Buffer& zeros);

/// Changes with any bit of the buffer, whose size is a multiple of 8. Waits for the device.
std::uint64_t checksum(const Queue& queue, const Buffer& buffer);

/// Copies between buffers of one size, a multiple of 16, with all of the device's threads.
void stream_copy(const Queue& queue, const Buffer& to, const Buffer& from);

}  // namespace kerf
