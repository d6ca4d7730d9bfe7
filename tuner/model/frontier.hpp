#pragma once

#include <map>
#include <random>

#include "tuner/space.hpp"

namespace kerf {

/// The points of a space that are worth timing and not yet taken. A space of moderate size is
/// listed; a larger one is only sampled, at a bounded cost for each call.
class Frontier {
 public:
  Frontier(const Space& space, std::uint64_t seed);

  [[nodiscard]] bool is_listed() const { return is_listed_; }
  /// Exact for a listed space, and an estimate for another.
  [[nodiscard]] double size() const { return size_; }

  /// Of a listed space, in its order, until the first is taken.
  [[nodiscard]] const std::vector<Point>& listed() const { return pool_; }

  bool is_open(const Point& point);
  void take(const Point& point);

  /// Up to that many, perhaps with repeats. Empty only if no point is left to be found.
  std::vector<Point> draw(std::size_t count);

  /// Those that differ on one axis, and some that differ on two or three.
  std::vector<Point> near(const Point& centre);

 private:
  void probe(int tries);
  std::size_t below(std::size_t count) { return random_() % count; }

  const Space& space_;
  std::mt19937_64 random_;
  std::vector<std::size_t> free_axes_;
  bool is_listed_ = false;
  double size_ = 0;
  std::vector<Point> pool_;  ///< Taken points leave it only when they are next drawn.
  std::map<Point, bool> is_open_;
};

}  // namespace kerf
