#pragma once

#include <filesystem>

#include "kernels/fields.hpp"
#include "tuner/comparison.hpp"

namespace kerf::bench {

struct Measurement {
  ProblemKey problem;
  std::string device;
  Timing timing;
  Fields conditions;  ///< The environment and the method, by name.
};

/// From a table, or from the JSON of `kerf bench`. Throws InputError.
std::vector<Measurement> read_measurements(const std::filesystem::path& path);

}  // namespace kerf::bench
