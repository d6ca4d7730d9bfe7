#pragma once

// CUDA's and HIP's runtime under one set of names: KERF_GPU(Malloc) is cudaMalloc or hipMalloc.

#include <string>

#include "kerf/config.hpp"
#include "kernels/runtime/queue.hpp"
#include "tuner/error.hpp"

#if defined(KERF_CUDA)
#include <cuda_runtime_api.h>
#define KERF_GPU(name) cuda##name
#else
#include <hip/hip_runtime_api.h>
#define KERF_GPU(name) hip##name
#if !defined(__HIP__)
#undef __noinline__  // HIP defines it away, which breaks libstdc++'s attribute of that name.
#endif
#endif

namespace kerf::gpu {

using Stream = KERF_GPU(Stream_t);

inline Stream stream_of(const Queue& queue) { return static_cast<Stream>(queue.stream()); }

template <class Error = DeviceFault>
void check(KERF_GPU(Error_t) status, const char* action) {
  if (status == KERF_GPU(Success)) return;
  // Clears the error, or the next launch would be blamed for it.
  static_cast<void>(KERF_GPU(GetLastError)());
  throw Error(std::string(action) + ": " + KERF_GPU(GetErrorString)(status));
}

/// After a library's failure: throws DeviceFault if the device is at fault, or else Unsupported.
[[noreturn]] inline void throw_refusal(const char* action, const char* cause) {
  // A fault outlasts the reading of it; a refused launch does not.
  static_cast<void>(KERF_GPU(GetLastError)());
  check(KERF_GPU(GetLastError)(), action);
  throw Unsupported(std::string(action) + ": " + cause);
}

}  // namespace kerf::gpu
