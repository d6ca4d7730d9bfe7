#pragma once

#include <cstdint>
#include <memory>

namespace kerf {

/// Host memory that the device copies to and from at full speed. Throws Unsupported.
std::shared_ptr<void> pinned_memory(std::int64_t bytes);

}  // namespace kerf
