#pragma once

#include <string>

namespace kerf {

/// Names a stretch of time for a profiler, in builds with NVTX or ROCTx.
class ProfilerRange {
 public:
  explicit ProfilerRange(const std::string& name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace kerf
