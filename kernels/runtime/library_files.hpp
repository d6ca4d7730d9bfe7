#pragma once

#include <string>
#include <vector>

namespace kerf {

/// Tells builds of these shared libraries apart, without loading them. Empty if one is neither
/// loaded nor on the search path, which leaves out what only the loader's cache knows.
std::string digest_of_libraries(const std::vector<std::string>& names);

/// That of the vendor's libraries which are loaded at their first call; empty if there are none.
const std::string& late_libraries_digest();

}  // namespace kerf
