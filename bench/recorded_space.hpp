#pragma once

#include <filesystem>

#include "tuner/space.hpp"

namespace kerf::bench {

/// A space whose configs have all been measured.
struct RecordedSpace {
  Space space;
  /// Nothing for a config that failed.
  std::function<std::optional<double>(const Config&)> time_us;
  std::size_t size = 0;
  double best_us = 0;
};

/// A Kernel Tuner cache: plain or gzip, closed or not. Throws InputError.
RecordedSpace read_kernel_tuner_cache(const std::filesystem::path& path);

}  // namespace kerf::bench
