#pragma once

#include <optional>

#include "kernels/sparse/input/matrix.hpp"

namespace kerf::sparse {

/// A pattern of ones named stencil7_N, stencil27_N, fem3_N or rmatN; nothing for another name.
std::optional<Matrix> generate(const std::string& name);

}  // namespace kerf::sparse
