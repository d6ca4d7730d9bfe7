#include "kernels/runtime/host.hpp"

#include <sys/utsname.h>

#include <array>

#include "kerf/config.hpp"

#if defined(KERF_WITH_MPI)
#include <mpi.h>
#endif

namespace kerf {

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string mpi_library() {
#if defined(KERF_WITH_MPI)
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);  // One of the few calls allowed before MPI_Init.
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
#else
  return "none";
#endif
}

}  // namespace kerf
