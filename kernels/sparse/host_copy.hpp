#pragma once

#include <filesystem>

#include "kernels/runtime/queue.hpp"
#include "kernels/sparse/input/matrix.hpp"
#include "kernels/sparse/problem.hpp"

// An application's matrix, for tuning it now or later.
namespace kerf::sparse {

/// Of a problem that has been surveyed.
std::shared_ptr<const Matrix> structure_on_host(const Problem& problem, const Queue& queue);

/// As a Matrix Market pattern.
void write_structure(const Matrix& matrix, const std::filesystem::path& path);

}  // namespace kerf::sparse
