#include "tuner/model/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <cmath>

namespace kerf {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;

constexpr float likeliest_noise = 0.01F;
constexpr float least_noise = 0.001F;  // Keeps the factorisation stable in single precision.
constexpr float prior_deviation = 1.5F;
constexpr float step_length = 0.15F;

/// One feature's distances from all points to one.
auto gaps(const ArrayXXf& points, Index feature, float to) {
  return (points.col(feature) - to).square().min(1.0F);
}

}  // namespace

struct GaussianProcess::State {
  Index features;
  /// The logarithms of the weights, then of the noise and of the signal.
  ArrayXf prior, logs;
  /// Running means of the gradient and of its square, as in Adam.
  ArrayXf momentum, energy;
  int steps = 0;

  ArrayXXf points;
  Eigen::LLT<MatrixXf> factors;
  MatrixXf coefficients;

  [[nodiscard]] float noise() const { return std::exp(logs[features]); }
  [[nodiscard]] float signal() const { return std::exp(logs[features + 1]); }

  [[nodiscard]] ArrayXXf rows_of(const Features& all) const {
    return Eigen::Map<const ArrayXXf>(all.data(), features, std::ssize(all) / features).transpose();
  }

  /// From the observed points, in Matern's unit.
  [[nodiscard]] ArrayXXf distances_to(const ArrayXXf& others) const {
    const ArrayXf weights = logs.exp();
    ArrayXXf squares = ArrayXXf::Zero(points.rows(), others.rows());
    for (Index j = 0; j < others.rows(); ++j) {
      for (Index f = 0; f < features; ++f)
        squares.col(j) += weights[f] * gaps(points, f, others(j, f));
    }
    return (5 * squares).sqrt();
  }

  [[nodiscard]] MatrixXf covariance(const ArrayXXf& distances) const {
    return signal() * (1 + distances + distances.square() / 3) * (-distances).exp();
  }

  /// One step up the gradient of the posterior.
  void climb(const ArrayXXf& distances) {
    const MatrixXf identity = MatrixXf::Identity(points.rows(), points.rows());
    const MatrixXf inverse = factors.solve(identity);
    const ArrayXXf surprise = 0.5F * (coefficients * coefficients.transpose() - inverse);
    const ArrayXXf slope = surprise * (-5.0F / 6) * signal() * (1 + distances) * (-distances).exp();
    ArrayXf gradient = ArrayXf::Zero(logs.size());
    for (Index f = 0; f < features; ++f) {
      for (Index j = 0; j < points.rows(); ++j)
        gradient[f] += (slope.col(j) * gaps(points, f, points(j, f))).sum();
    }
    gradient *= logs.exp();
    gradient[features] = surprise.matrix().trace() * noise();
    gradient[features + 1] = (surprise * covariance(distances).array()).sum();
    gradient -= (logs - prior) / (prior_deviation * prior_deviation);

    momentum = 0.5F * momentum + 0.5F * gradient;
    energy = 0.9F * energy + 0.1F * gradient.square();
    const auto warmth = static_cast<float>(1 - std::pow(0.9, ++steps));
    logs += step_length * momentum / ((energy / warmth).sqrt() + 0.1F);
  }
};

GaussianProcess::GaussianProcess(const std::vector<float>& weights)
    : state_(std::make_unique<State>()) {
  State& s = *state_;
  s.features = std::ssize(weights);
  s.prior = s.momentum = s.energy = ArrayXf::Zero(s.features + 2);
  for (Index f = 0; f < s.features; ++f) s.prior[f] = std::log(weights[f]);
  s.prior[s.features] = std::log(likeliest_noise);
  s.logs = s.prior;
}

GaussianProcess::~GaussianProcess() = default;

void GaussianProcess::fit(const Features& features, const std::vector<float>& values, int steps) {
  State& s = *state_;
  s.points = s.rows_of(features);
  for (;; --steps) {
    const ArrayXXf distances = s.distances_to(s.points);
    MatrixXf covariance = s.covariance(distances);
    covariance.diagonal().array() += s.noise() + least_noise * std::max(1.0F, s.signal());
    s.factors.compute(covariance);
    s.coefficients = Eigen::Map<const MatrixXf>(values.data(), std::ssize(values), 1);
    s.factors.solveInPlace(s.coefficients);
    if (steps == 0) return;
    s.climb(distances);
  }
}

std::vector<GaussianProcess::Belief> GaussianProcess::predict(const Features& features) const {
  const State& s = *state_;
  const MatrixXf cross = s.covariance(s.distances_to(s.rows_of(features)));
  const MatrixXf explained = s.factors.matrixL().solve(cross);
  std::vector<Belief> beliefs;
  beliefs.reserve(cross.cols());
  for (Index j = 0; j < cross.cols(); ++j) {
    const float variance = std::max(1e-6F, s.signal() - explained.col(j).squaredNorm());
    beliefs.push_back({cross.col(j).dot(s.coefficients.col(0)), std::sqrt(variance)});
  }
  return beliefs;
}

}  // namespace kerf
