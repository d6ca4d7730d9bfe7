#include "tuner/model/guide.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kerf {
namespace {

constexpr std::size_t opening_moves = 4;
// Fitting costs the cube of this.
constexpr std::size_t most_remembered = 128;
constexpr std::size_t leaders = 3;
constexpr std::size_t random_contenders = 150;
// Both in deviations of the speeds seen. Unknown ground is taken to be better than the average,
// and a gain must be worth having: either draws the search out of a basin that it has mapped.
constexpr float optimism = 0.3F;
constexpr float least_gain = 0.3F;

double expected_gain(double lead, double deviation) {
  const double z = lead / deviation;
  return lead * std::erfc(-z / std::numbers::sqrt2) / 2 +
         deviation * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

std::vector<float> standardised(const std::vector<double>& values) {
  double mean = 0;
  double variance = 0;
  const auto count = static_cast<double>(values.size());
  for (const double value : values) mean += value / count;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  std::vector<float> scores(values.size());
  for (std::size_t i = 0; i < values.size() && variance > 0; ++i)
    scores[i] = static_cast<float>((values[i] - mean) / std::sqrt(variance)) - optimism;
  return scores;
}

}  // namespace

Guide::Guide(const Space& space, Frontier& frontier)
    : frontier_(frontier), encoding_(space), model_(encoding_.weights()) {}

void Guide::learn(const Point& point, double speed) { seen_.push_back({point, speed}); }

/// Far from all points so far, and with sizes that are powers of two, as hardware tends to like.
std::optional<Point> Guide::spread_out() {
  const auto merit = [&](const Point& point) {
    std::size_t nearest = point.size();
    for (const Observation& other : seen_) {
      std::size_t apart = 0;
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        apart += point[axis] != other.point[axis] ? 1 : 0;
      nearest = std::min(nearest, apart);
    }
    return static_cast<int>(nearest) - 2 * encoding_.odd_sizes(point);
  };
  const std::vector<Point> points = frontier_.draw(30);
  if (points.empty()) return std::nullopt;
  return *std::max_element(points.begin(), points.end(),
                           [&](auto& left, auto& right) { return merit(left) < merit(right); });
}

std::vector<Guide::Observation> Guide::memory() const {
  std::vector<std::size_t> order(seen_.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::stable_sort(order.begin(), order.end(),
                   [&](auto left, auto right) { return seen_[left].speed > seen_[right].speed; });
  if (order.size() > most_remembered) {
    // Half the fastest, half the latest.
    std::sort(order.begin() + most_remembered / 2, order.end(), std::greater());
    order.resize(most_remembered);
  }
  std::vector<Observation> kept;
  kept.reserve(order.size());
  for (const std::size_t i : order) kept.push_back(seen_[i]);
  return kept;
}

std::optional<Point> Guide::propose(bool is_stalled) {
  const std::vector<Observation> kept = memory();
  if (kept.size() < opening_moves || kept.front().speed == 0) return spread_out();
  std::vector<Point> points;
  std::vector<double> speeds;
  std::vector<Point> contenders = frontier_.draw(random_contenders);
  for (const auto& [point, speed] : kept) {
    if (points.size() < leaders) {
      const std::vector<Point> near = frontier_.near(point);
      contenders.insert(contenders.end(), near.begin(), near.end());
    }
    points.push_back(point);
    speeds.push_back(speed);
  }
  if (contenders.empty()) return std::nullopt;

  const std::vector<float> scores = standardised(speeds);
  model_.fit(encoding_.features_of(points), scores, kept.size() < 40 ? 3 : 1);
  // In a stall the model is too sure of itself, so every other move doubts it.
  const double doubt = is_stalled && seen_.size() % 2 == 0 ? 2 : 1;
  std::vector<double> gains;
  for (const auto& [mean, deviation] : model_.predict(encoding_.features_of(contenders)))
    gains.push_back(expected_gain(mean - scores.front() - least_gain, doubt * deviation));
  return contenders[std::max_element(gains.begin(), gains.end()) - gains.begin()];
}

}  // namespace kerf
