#pragma once

#include "bench/report/overview.hpp"

namespace kerf::bench {

/// For text and for attributes in double quotes.
std::string html(std::string_view text);

/// An SVG of the device's entries under its measured ceilings; empty if none does arithmetic.
std::string roofline_plot(const Overview& overview, const DeviceResults& device);

}  // namespace kerf::bench
