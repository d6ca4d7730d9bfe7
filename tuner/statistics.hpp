#pragma once

#include <vector>

namespace kerf {

/// Times in microseconds.
using Samples = std::vector<double>;

double median(Samples samples);

double geometric_mean(const std::vector<double>& values);

/// The median of baseline / challenger over rounds timed side by side. Pairing cancels the
/// drift of a device that heats up or meets its power limit.
double paired_speedup(const Samples& challenger, const Samples& baseline);

/// Whether the challenger is at least `min_speedup` times as fast, and ahead in more rounds
/// than chance explains (a one-sided sign test at 5%).
bool clearly_faster(const Samples& challenger, const Samples& baseline, double min_speedup);

}  // namespace kerf
