#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace kerf {

/// A problem's time in one run.
struct Timing {
  double median_us = 0;
  double deviation_us = 0;  ///< Of one sample.
  std::size_t samples = 0;
  bool is_wrong = false;
  double clock_mhz = 0;  ///< 0 if unknown, or not to be compared.
  bool is_throttled = false;
};

enum class Verdict { faster, slower, same, undecided, missing, wrong };

std::string_view to_text(Verdict verdict);

struct Change {
  Verdict verdict = Verdict::missing;
  std::optional<double> ratio;  ///< B's time over A's.
  double p_value = 1;           ///< Before the correction for many tests.
};

struct Comparison {
  std::vector<Change> changes;
  Change overall;  ///< Of the geometric mean, which shows a loss too small for any one problem.
};

/// Faster and slower need a change beyond `threshold`, a fraction, that is significant at 5% after
/// Holm's correction. Same needs 90% confidence that the change is within the threshold.
Comparison compare_timings(
    const std::vector<std::pair<std::optional<Timing>, std::optional<Timing>>>& pairs,
    double threshold);

}  // namespace kerf
