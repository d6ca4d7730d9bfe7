#pragma once

#include <cstdint>
#include <string>

namespace kerf {

std::string host_name();

/// Both within the limits of the batch job, if there is one.
std::int64_t available_host_memory();
int usable_cores();

}  // namespace kerf
