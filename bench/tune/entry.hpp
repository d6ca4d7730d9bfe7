#pragma once

#include "kernels/runtime/device.hpp"
#include "tuner/journal.hpp"
#include "tuner/search.hpp"
#include "tuner/table.hpp"

namespace kerf::bench {

/// The host, the device and its state, and the date.
Provenance provenance_now(const Device& device);

/// For an outcome with a winner. The floor is left to the caller.
Entry entry_of(const Outcome& outcome, const TrialContext& context, const Device& device);

}  // namespace kerf::bench
