#pragma once

#include "bench/workload.hpp"

namespace kerf::bench {

/// "tiled, 12.5 us, 1.31x"
std::string result_text(const Entry& entry);

/// Prints the table's entries for the workload on the device, and each set's mean speed-up.
void print_summary(const Workload& workload, const Table& table, const DeviceModel& device,
                   bool as_json);

}  // namespace kerf::bench
