#pragma once

#include <filesystem>

#include "bench/workload.hpp"

namespace kerf::bench {

/// A CSV file whose header names a family's keys. Throws InputError.
std::vector<Record> read_shape_list(const std::filesystem::path& path, const Fields& defaults);

}  // namespace kerf::bench
