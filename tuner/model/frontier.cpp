#include "tuner/model/frontier.hpp"

#include <algorithm>

namespace kerf {
namespace {

constexpr double most_to_list = 1 << 17;
constexpr int tries_for_size = 10000;
constexpr int tries_for_each_draw = 300;
constexpr int tries_before_giving_up = 2000000;
constexpr std::size_t most_steps_on_an_axis = 32;
constexpr int leaps = 33;

}  // namespace

Frontier::Frontier(const Space& space, std::uint64_t seed)
    : space_(space), random_(seed), is_listed_(space.is_list() || space.product() <= most_to_list) {
  for (std::size_t axis = 0; axis < space.axes().size(); ++axis) {
    if (space.axes()[axis].size() > 1) free_axes_.push_back(axis);
  }
  if (is_listed_) {
    pool_ = space.points();
    size_ = static_cast<double>(pool_.size());
  } else {
    probe(tries_for_size);
    size_ = space.product() * static_cast<double>(pool_.size() + 1) / tries_for_size;
  }
}

void Frontier::probe(int tries) {
  Point point(space_.axes().size());
  while (tries-- > 0) {
    for (const std::size_t axis : free_axes_) point[axis] = below(space_.axes()[axis].size());
    if (space_.is_worth_timing(space_.config_at(point))) pool_.push_back(point);
  }
}

bool Frontier::is_open(const Point& point) {
  const auto [slot, is_new] = is_open_.try_emplace(point);
  if (is_new) slot->second = space_.is_worth_timing(space_.config_at(point));
  return slot->second;
}

void Frontier::take(const Point& point) { is_open_[point] = false; }

std::vector<Point> Frontier::draw(std::size_t count) {
  std::vector<Point> drawn;
  for (int tries = 0; drawn.empty() && tries < tries_before_giving_up;) {
    if (!is_listed_) probe(tries_for_each_draw);
    tries += is_listed_ ? tries_before_giving_up : tries_for_each_draw;
    while (drawn.size() < std::min(count, pool_.size())) {
      Point& point = pool_[below(pool_.size())];
      if (const auto known = is_open_.find(point); known == is_open_.end() || known->second) {
        drawn.push_back(point);
      } else {
        std::swap(point, pool_.back());
        pool_.pop_back();
      }
    }
  }
  return drawn;
}

std::vector<Point> Frontier::near(const Point& centre) {
  std::vector<Point> points;
  for (const std::size_t axis : free_axes_) {
    const std::size_t choices = space_.axes()[axis].size();
    Point point = centre;
    for (std::size_t step = 0; step < std::min(choices, most_steps_on_an_axis); ++step) {
      // On a long axis: the nearest choices on both sides, then any.
      const std::size_t reach = most_steps_on_an_axis / 4;
      point[axis] = choices <= most_steps_on_an_axis ? step
                    : step <= 2 * reach ? (centre[axis] + choices + step - reach) % choices
                                        : below(choices);
      if (is_open(point)) points.push_back(point);
    }
  }
  for (int leap = 0; leap < leaps && !free_axes_.empty(); ++leap) {
    Point point = centre;
    for (int change = 0; change < 2 + leap % 2; ++change) {
      const std::size_t axis = free_axes_[below(free_axes_.size())];
      point[axis] = below(space_.axes()[axis].size());
    }
    if (is_open(point)) points.push_back(point);
  }
  return points;
}

}  // namespace kerf
