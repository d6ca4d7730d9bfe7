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

const Space::Requirement* Space::first_broken(const Config& config) const {
  for (const auto& requirement : requirements_) {
    if (!requirement.holds(config)) return &requirement;
  }
  return nullptr;
}

std::vector<Config> Space::enumerate() const {
  std::vector<Config> configs(1);
  for (const auto& choices : axes_) {
    std::vector<Config> extended;
    for (const auto& config : configs) {
      for (const auto& choice : choices) {
        extended.push_back(config);
        extended.back().insert(choice.begin(), choice.end());
      }
    }
    configs = std::move(extended);
  }
  std::erase_if(configs, [this](const Config& config) {
    const auto holds = [&](const Rule& rule) { return rule(config); };
    return first_broken(config) != nullptr ||
           !std::all_of(preferences_.begin(), preferences_.end(), holds);
  });
  return configs;
}

std::optional<std::string> Space::objection(const Config& config) const {
  const auto is_chosen = [&](const Config& choice) {
    return std::includes(config.begin(), config.end(), choice.begin(), choice.end());
  };
  std::size_t parameters = 0;
  bool on_every_axis = true;
  for (const auto& choices : axes_) {
    const auto choice = std::find_if(choices.begin(), choices.end(), is_chosen);
    on_every_axis = on_every_axis && choice != choices.end();
    if (on_every_axis) parameters += choice->size();
  }
  if (!on_every_axis || parameters != config.size()) {
    return "the variant has no config {" + to_text(config) + "}";
  }
  if (const auto* broken = first_broken(config)) return "the variant needs " + broken->demand;
  return std::nullopt;
}

}  // namespace kerf
