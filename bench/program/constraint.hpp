#pragma once

#include "tuner/space.hpp"

namespace kerf::bench {

/// A rule from an expression such as "block * tile <= 1024 and mode != 'fast'", over a config's
/// parameters and a problem's values. `names` has one value of each. Throws InputError.
Space::Rule constraint_from(const std::string& expression,
                            const std::map<std::string, Value>& names);

}  // namespace kerf::bench
