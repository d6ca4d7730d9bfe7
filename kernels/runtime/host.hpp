#pragma once

#include <string>

namespace kerf {

std::string host_name();

/// The name and version of the MPI that is linked, or "none".
std::string mpi_library();

}  // namespace kerf
