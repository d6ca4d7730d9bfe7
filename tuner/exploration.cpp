#include "tuner/exploration.hpp"

#include <algorithm>
#include <cmath>

#include "tuner/error.hpp"
#include "tuner/model/guide.hpp"

namespace kerf {
namespace {

// A model needs about this many evaluations to be sure, so it would save nothing.
constexpr double most_to_sweep = 32;
constexpr double most_to_exhaust = 1e8;
constexpr std::size_t most_hints = 3;
constexpr double least_progress = 1.01;
constexpr std::size_t stall = 10;
// A space whose best is this far behind another's after a stall never catches up.
constexpr double hopeless_slowdown = 1.5;

/// The evaluations without progress after which the search ends.
std::size_t patience_for(double size, Strategy strategy) {
  const double patience = std::clamp(2.5 * std::sqrt(size), 20.0, 200.0);
  return static_cast<std::size_t>(strategy == Strategy::random ? 2 * patience : patience);
}

void sweep(const Space& space, std::vector<Point> points, const Effort& effort,
           const Explorer& explorer) {
  points.resize(std::min(points.size(), effort.evaluations.value_or(points.size())));
  for (const Point& point : points) explorer.evaluate(space.config_at(point));
}

}  // namespace

void explore(const Space& space, const Effort& effort, const Explorer& explorer) {
  if (effort.strategy == Strategy::exhaustive || effort.strategy == Strategy::unpruned) {
    if (!space.is_list() && space.product() > most_to_exhaust)
      throw InputError("a space of more than 10^8 points cannot be swept; use another strategy");
    const Space& swept = effort.strategy == Strategy::unpruned ? space.unpruned() : space;
    return sweep(swept, swept.points(), effort, explorer);
  }
  Frontier frontier(space, effort.seed);
  if (frontier.is_listed() && frontier.size() <= most_to_sweep)
    return sweep(space, frontier.listed(), effort, explorer);

  Guide guide(space, frontier);
  std::size_t evaluations = 0;
  std::size_t fruitless = 0;
  double least_cost = HUGE_VAL;
  const auto is_done = [&] {
    if (effort.evaluations) return evaluations >= *effort.evaluations;
    const bool is_hopeless =
        std::isfinite(least_cost) && least_cost > hopeless_slowdown * explorer.cost_to_beat;
    return fruitless >= (is_hopeless ? stall : patience_for(frontier.size(), effort.strategy));
  };
  const auto visit = [&](const Point& point) {
    frontier.take(point);
    const double cost = explorer.evaluate(space.config_at(point)).value_or(HUGE_VAL);
    guide.learn(point, 1 / std::max(cost, 1e-9));
    ++evaluations;
    fruitless = cost * least_progress < least_cost ? 0 : fruitless + 1;
    least_cost = std::min(least_cost, cost);
  };
  const auto next = [&]() -> std::optional<Point> {
    if (effort.strategy == Strategy::model) return guide.propose(fruitless >= stall);
    const std::vector<Point> drawn = frontier.draw(1);
    return drawn.empty() ? std::nullopt : std::optional(drawn.front());
  };

  if (effort.strategy == Strategy::model) {
    for (const Config& hint : explorer.hints()) {
      const auto point = space.point_of(hint);
      if (point && evaluations < most_hints && !is_done() && frontier.is_open(*point))
        visit(*point);
    }
  }
  for (std::optional<Point> point; !is_done() && (point = next());) visit(*point);
}

}  // namespace kerf
