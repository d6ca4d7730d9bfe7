#pragma once

#include <vector>

namespace kerf {

/// Times in microseconds.
using Samples = std::vector<double>;

/// No timer here resolves less, and further digits would triple the files.
double to_nanoseconds(double microseconds);

double median(Samples samples);

double geometric_mean(const std::vector<double>& values);

/// The median of baseline / challenger over rounds timed side by side. Pairing cancels the
/// drift of a device that heats up or meets its power limit.
double paired_speedup(const Samples& challenger, const Samples& baseline);

/// Whether the challenger is at least `min_speedup` times as fast, and ahead in more rounds
/// than chance explains (a one-sided sign test at 5%).
bool clearly_faster(const Samples& challenger, const Samples& baseline, double min_speedup);

/// What is usual among peers, by measures that the outliers themselves do not move.
struct Norm {
  explicit Norm(const std::vector<double>& values);

  [[nodiscard]] bool is_known() const { return count >= 5; }
  /// By more than `tolerance`, a fraction, and by more than the peers' scatter explains.
  [[nodiscard]] bool is_far_below(double value, double tolerance) const {
    return centre - value > tolerance * centre && centre - value > 3.5 * deviation;
  }

  std::size_t count;
  double centre, deviation;
};

}  // namespace kerf
