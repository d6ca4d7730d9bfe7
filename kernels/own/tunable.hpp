#pragma once

#include "kerf/tunable.hpp"
#include "kernels/task.hpp"

namespace kerf::own {

/// The tunable must outlive the family.
Family family_of(const Tunable& tunable);

}  // namespace kerf::own
