#pragma once

#include <memory>
#include <vector>

namespace kerf {

/// Regression with a Matern 5/2 kernel and a learnt weight for each feature. A feature's
/// differences count up to 1, so whole numbers make a category of it.
class GaussianProcess {
 public:
  /// The features of several points, point after point.
  using Features = std::vector<float>;

  struct Belief {
    float mean, deviation;
  };

  /// The weights that are likeliest before anything is seen.
  explicit GaussianProcess(const std::vector<float>& weights);
  ~GaussianProcess();

  /// Replaces the observations, whose values have a deviation near 1, and moves the weights
  /// that many steps on from where the last call left them.
  void fit(const Features& features, const std::vector<float>& values, int steps);

  [[nodiscard]] std::vector<Belief> predict(const Features& features) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kerf
