#pragma once

#include "kernels/sparse/input/matrix.hpp"

namespace kerf::sparse {

/// Plain, gzip or bzip2. Throws InputError naming the line. Memory follows what the file holds,
/// never what its header claims.
Matrix read_matrix_market(const std::string& path);

}  // namespace kerf::sparse
