#pragma once

#include "bench/tune/worker.hpp"

namespace kerf::bench {

/// The winner, its time and its speed-up, in a few words.
std::string result_text(const Entry& entry);

/// Writes the table for the last time, and prints the run's winners.
void conclude(const Job& job, const Workload& workload, int status);

}  // namespace kerf::bench
