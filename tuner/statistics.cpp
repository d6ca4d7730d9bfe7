#include "tuner/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace kerf {
namespace {

/// The chance of at least `heads` heads in `tosses` tosses of a fair coin.
double chance_of_at_least(int heads, int tosses) {
  double chance = 0;
  for (int count = heads; count <= tosses; ++count) {
    chance += std::exp(std::lgamma(tosses + 1) - std::lgamma(count + 1) -
                       std::lgamma(tosses - count + 1) - tosses * std::log(2.0));
  }
  return chance;
}

double lower_quartile(Samples samples) {
  std::sort(samples.begin(), samples.end());
  return samples.at(samples.size() / 4);
}

}  // namespace

double to_nanoseconds(double microseconds) { return std::round(microseconds * 1e3) / 1e3; }

double median(Samples samples) {
  if (samples.empty()) throw std::invalid_argument("the median of no samples");
  std::sort(samples.begin(), samples.end());
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

Norm::Norm(const std::vector<double>& values) : count(values.size()), centre(median(values)) {
  std::vector<double> distances = values;
  for (double& distance : distances) distance = std::abs(distance - centre);
  constexpr double to_standard_deviation = 1.4826;
  deviation = to_standard_deviation * median(distances);
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

double paired_speedup(const Samples& challenger, const Samples& baseline) {
  Samples ratios;
  for (std::size_t round = 0; round < challenger.size(); ++round) {
    ratios.push_back(baseline.at(round) / challenger[round]);
  }
  return median(ratios);
}

bool clearly_faster(const Samples& challenger, const Samples& baseline, double min_speedup) {
  int wins = 0;
  for (std::size_t round = 0; round < challenger.size(); ++round) {
    wins += challenger[round] < baseline.at(round) ? 1 : 0;
  }
  // A GPU adds about this much to a changing share of all samples, which can tip either median.
  constexpr double bump_us = 1.3;
  const double unbumped_us = std::max(lower_quartile(baseline), median(baseline) - bump_us);
  return unbumped_us >= min_speedup * lower_quartile(challenger) &&
         paired_speedup(challenger, baseline) >= min_speedup &&
         median(baseline) >= min_speedup * median(challenger) &&
         chance_of_at_least(wins, static_cast<int>(challenger.size())) <= 0.05;
}

}  // namespace kerf
