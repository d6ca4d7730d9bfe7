#pragma once

#include "tuner/model/gaussian_process.hpp"
#include "tuner/space.hpp"

namespace kerf {

/// A space's points as a model sees them. Each parameter gives its size, and whether it is a power
/// of two; each axis also counts as a category, for effects that follow no order.
class Encoding {
 public:
  explicit Encoding(const Space& space);

  [[nodiscard]] std::vector<float> weights() const;
  [[nodiscard]] GaussianProcess::Features features_of(const std::vector<Point>& points) const;

  /// How many of its sizes are not powers of two, where they could be.
  [[nodiscard]] int odd_sizes(const Point& point) const;

 private:
  struct Feature {
    std::size_t axis;
    std::vector<float> by_choice;
    float weight;
    bool marks_odd_size = false;
  };

  void add_parameter(std::size_t axis, const std::vector<std::int64_t>& by_choice);

  std::vector<Feature> features_;
};

}  // namespace kerf
