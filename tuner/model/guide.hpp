#pragma once

#include "tuner/model/encoding.hpp"
#include "tuner/model/frontier.hpp"

namespace kerf {

/// Chooses a space's next point by expected improvement in speed.
class Guide {
 public:
  Guide(const Space& space, Frontier& frontier);

  /// Nothing once the frontier is empty.
  std::optional<Point> propose(bool is_stalled);

  /// A failure has speed 0.
  void learn(const Point& point, double speed);

 private:
  struct Observation {
    Point point;
    double speed;
  };

  std::optional<Point> spread_out();
  /// The observations that the model keeps, fastest first.
  [[nodiscard]] std::vector<Observation> memory() const;

  Frontier& frontier_;
  Encoding encoding_;
  GaussianProcess model_;
  std::vector<Observation> seen_;
};

}  // namespace kerf
