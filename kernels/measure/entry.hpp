#pragma once

#include "kernels/task.hpp"
#include "tuner/journal.hpp"
#include "tuner/search.hpp"
#include "tuner/table.hpp"

namespace kerf {

TrialContext context_of(const Task& task, const Timer& timer);

/// With the task's calls, and hints from the table. All three must outlive the options.
SearchOptions search_options(const Task& task, const Table& known, const Device& device);

/// The host, the device and its state, and the date.
Provenance provenance_now(const Device& device);

/// For an outcome with a winner. The floor is left to the caller.
Entry entry_of(const Outcome& outcome, const TrialContext& context, const Device& device);

}  // namespace kerf
