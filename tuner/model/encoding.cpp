#include "tuner/model/encoding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace kerf {
namespace {

constexpr float size_weight = 0.6F;
constexpr float oddness_weight = 0.3F;
constexpr float category_weight = 0.05F;
// Choices that are words have nothing else to tell them apart.
constexpr float word_weight = 0.3F;

}  // namespace

Encoding::Encoding(const Space& space) {
  for (std::size_t axis = 0; axis < space.axes().size(); ++axis) {
    const std::vector<Config>& choices = space.axes()[axis];
    if (choices.size() < 2) continue;
    const std::size_t before = features_.size();
    for (const auto& [name, first] : choices.front()) {
      std::vector<std::int64_t> values;
      for (const Config& choice : choices) {
        if (const auto found = choice.find(name); found != choice.end())
          values.push_back(found->second);
      }
      if (values.size() == choices.size()) add_parameter(axis, values);
    }
    const bool has_sizes = features_.size() > before;
    if (has_sizes && choices.size() == 2) continue;
    Feature category{axis, std::vector<float>(choices.size()),
                     has_sizes ? category_weight : word_weight};
    std::iota(category.by_choice.begin(), category.by_choice.end(), 0.0F);
    features_.push_back(std::move(category));
  }
}

void Encoding::add_parameter(std::size_t axis, const std::vector<std::int64_t>& by_choice) {
  const auto [least, most] = std::ranges::minmax(by_choice);
  if (least == most) return;
  const auto doublings = [least = static_cast<double>(least)](std::int64_t value) {
    const auto number = static_cast<double>(value);
    return std::log2(least > 0 ? number / least : number - least + 1);
  };
  Feature size{axis, {}, size_weight};
  Feature oddness{axis, {}, oddness_weight, true};
  for (const std::int64_t value : by_choice) {
    size.by_choice.push_back(static_cast<float>(doublings(value) / doublings(most)));
    oddness.by_choice.push_back(value > 0 && !std::has_single_bit<std::uint64_t>(value) ? 1 : 0);
  }
  features_.push_back(std::move(size));
  // Few values from zero up number methods, and are no sizes.
  const auto odd = std::count(oddness.by_choice.begin(), oddness.by_choice.end(), 1);
  if ((least > 0 || most > 8) && odd > 0 && odd < std::ssize(by_choice))
    features_.push_back(std::move(oddness));
}

std::vector<float> Encoding::weights() const {
  std::vector<float> weights;
  weights.reserve(features_.size());
  for (const Feature& feature : features_) weights.push_back(feature.weight);
  return weights;
}

GaussianProcess::Features Encoding::features_of(const std::vector<Point>& points) const {
  GaussianProcess::Features all;
  all.reserve(points.size() * features_.size());
  for (const Point& point : points) {
    for (const Feature& feature : features_) all.push_back(feature.by_choice[point[feature.axis]]);
  }
  return all;
}

int Encoding::odd_sizes(const Point& point) const {
  return static_cast<int>(std::count_if(features_.begin(), features_.end(), [&](const auto& one) {
    return one.marks_odd_size && one.by_choice[point[one.axis]] != 0;
  }));
}

}  // namespace kerf
