#pragma once

#include "kernels/runtime/gpu/api.hpp"

namespace kerf::gemm {

inline constexpr std::int64_t most_teams_in_y_or_z = 65535;

/// How a kernel that Kokkos knows nothing of is started.
struct Launch {
  const void* function;
  int threads, shared_bytes;
  int cluster = 1;

  /// Loads the kernel and lets it have all shared memory. Returns how many clusters of it the
  /// device holds at once. Throws Unsupported if none.
  [[nodiscard]] int resident_clusters(const Queue& queue) const;

  /// The thread must have activated the device. If it `starts_early`, the kernel must itself wait
  /// for the one before it.
  void operator()(dim3 clusters, const void* arguments, const Queue& queue,
                  bool starts_early) const;
};

/// What one of `teams` on a compute unit may have.
inline int shared_bytes_for(std::int64_t teams, const Device& device) {
  constexpr int kept_by_driver = 1024;
  return static_cast<int>(device.unit_scratch_bytes / teams) - kept_by_driver;
}

}  // namespace kerf::gemm
