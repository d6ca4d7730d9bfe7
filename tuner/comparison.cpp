#include "tuner/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace kerf {
namespace {

constexpr double significance = 0.05;
// What differs between two processes however steady their samples are: clocks, and where the
// operands lie in memory.
constexpr double drift = 0.006;
constexpr double drift_us = 0.5;
// A GPU at its power limit runs at the clock that the work before has left it.
constexpr double throttled_drift = 0.07;
// For a figure that comes without samples.
constexpr double assumed_error = 0.05;

/// The squared standard error of the median's logarithm.
double variance_of(const Timing& timing) {
  if (timing.samples < 3) return assumed_error * assumed_error;
  const double scatter = timing.deviation_us / timing.median_us;
  return std::numbers::pi / 2 * scatter * scatter / static_cast<double>(timing.samples - 2);
}

double drift_between(const Timing& a, const Timing& b) {
  const double clocks =
      a.clock_mhz > 0 && b.clock_mhz > 0 ? std::log(a.clock_mhz / b.clock_mhz) : 0;
  return std::hypot(a.is_throttled || b.is_throttled ? throttled_drift : drift, clocks,
                    drift_us / std::min(a.median_us, b.median_us));
}

struct Estimate {
  double logarithm = 0, error = 0;

  [[nodiscard]] double p_value() const {
    return std::erfc(std::abs(logarithm) / error / std::numbers::sqrt2);
  }

  [[nodiscard]] Change judged(bool is_significant, double threshold) const {
    const double margin = std::log1p(threshold);
    Verdict verdict =
        std::abs(logarithm) + 1.28 * error <= margin ? Verdict::same : Verdict::undecided;
    if (is_significant && std::abs(logarithm) > margin)
      verdict = logarithm > 0 ? Verdict::slower : Verdict::faster;
    return {verdict, std::exp(logarithm), p_value()};
  }
};

}  // namespace

std::string_view to_text(Verdict verdict) {
  constexpr std::array<std::string_view, 6> names{"faster",    "slower",  "same",
                                                  "undecided", "missing", "wrong"};
  return names.at(static_cast<std::size_t>(verdict));
}

Comparison compare_timings(
    const std::vector<std::pair<std::optional<Timing>, std::optional<Timing>>>& pairs,
    double threshold) {
  Comparison comparison{std::vector<Change>(pairs.size())};
  std::vector<std::pair<Estimate, Change*>> tests;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& [a, b] = pairs[i];
    if (b && b->is_wrong) comparison.changes[i].verdict = Verdict::wrong;
    if (!a || !b || a->is_wrong || b->is_wrong || a->median_us <= 0 || b->median_us <= 0) continue;
    const double between = drift_between(*a, *b);
    tests.push_back({{std::log(b->median_us / a->median_us),
                      std::sqrt(variance_of(*a) + variance_of(*b) + between * between)},
                     &comparison.changes[i]});
  }
  if (tests.empty()) return comparison;
  std::ranges::sort(tests, {}, [](const auto& test) { return test.first.p_value(); });
  const auto count = static_cast<double>(tests.size());
  Estimate mean{0, drift};
  double tests_left = count;
  bool is_significant = true;
  for (const auto& [estimate, change] : tests) {
    is_significant = is_significant && estimate.p_value() * tests_left-- <= significance;
    *change = estimate.judged(is_significant, threshold);
    mean = {mean.logarithm + estimate.logarithm / count,
            std::hypot(mean.error, estimate.error / count)};
  }
  comparison.overall = mean.judged(mean.p_value() <= significance, threshold);
  return comparison;
}

}  // namespace kerf
