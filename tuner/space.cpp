#include "tuner/space.hpp"

#include <algorithm>

namespace kerf {

Space& Space::axis(const std::string& name, const std::vector<std::int64_t>& values) {
  std::vector<Config> choices;
  choices.reserve(values.size());
  for (const auto value : values) choices.push_back({{name, value}});
  return axis(std::move(choices));
}

Space& Space::axis(std::vector<Config> choices) {
  axes_.push_back(std::move(choices));
  return *this;
}

Space& Space::require(std::string demand, Rule rule) {
  requirements_.push_back({std::move(demand), std::move(rule)});
  return *this;
}

Space& Space::prefer(Rule rule) {
  preferences_.push_back(std::move(rule));
  return *this;
}

Space Space::unpruned() const {
  Space all = *this;
  all.preferences_.clear();
  return all;
}

Space& Space::only(std::vector<Point> points) {
  std::sort(points.begin(), points.end());
  const auto listed = std::make_shared<const std::vector<Point>>(std::move(points));
  require("a config of its list", [listed, axes = *this](const Config& config) {
    return std::binary_search(listed->begin(), listed->end(), *axes.point_of(config));
  });
  only_ = listed;
  return *this;
}

const Space::Requirement* Space::first_broken(const Config& config) const {
  for (const auto& requirement : requirements_) {
    if (!requirement.holds(config)) return &requirement;
  }
  return nullptr;
}

bool Space::is_worth_timing(const Config& config) const {
  const auto holds = [&](const Rule& rule) { return rule(config); };
  return first_broken(config) == nullptr &&
         std::all_of(preferences_.begin(), preferences_.end(), holds);
}

double Space::product() const {
  double product = 1;
  for (const auto& choices : axes_) product *= static_cast<double>(choices.size());
  return product;
}

Config Space::config_at(const Point& point) const {
  Config config;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const Config& choice = axes_[axis][point[axis]];
    config.insert(choice.begin(), choice.end());
  }
  return config;
}

std::vector<Point> Space::points() const {
  if (only_) return *only_;
  std::vector<Point> points;
  if (product() == 0) return points;
  Point point(axes_.size());
  for (;;) {
    if (is_worth_timing(config_at(point))) points.push_back(point);
    std::size_t axis = axes_.size();
    while (axis > 0 && ++point[axis - 1] == axes_[axis - 1].size()) point[--axis] = 0;
    if (axis == 0) return points;
  }
}

std::vector<Config> Space::enumerate() const {
  std::vector<Config> configs;
  for (const Point& point : points()) configs.push_back(config_at(point));
  return configs;
}

std::optional<Point> Space::point_of(const Config& config) const {
  Point point;
  std::size_t parameters = 0;
  for (const auto& choices : axes_) {
    // One choice may be another with a further parameter.
    const Config* fullest = nullptr;
    for (const Config& choice : choices) {
      if (std::ranges::includes(config, choice) &&
          (fullest == nullptr || choice.size() > fullest->size()))
        fullest = &choice;
    }
    if (fullest == nullptr) return std::nullopt;
    parameters += fullest->size();
    point.push_back(fullest - choices.data());
  }
  return parameters == config.size() ? std::optional(point) : std::nullopt;
}

std::optional<std::string> Space::objection(const Config& config) const {
  if (!point_of(config)) return "the variant has no config {" + to_text(config) + "}";
  if (const auto* broken = first_broken(config)) return "the variant needs " + broken->demand;
  return std::nullopt;
}

std::vector<Candidate> candidates_in(const std::vector<NamedSpace>& spaces) {
  std::vector<Candidate> all;
  for (const auto& [variant, space] : spaces) {
    for (Config& config : space.enumerate()) all.push_back({variant, std::move(config)});
  }
  return all;
}

}  // namespace kerf
