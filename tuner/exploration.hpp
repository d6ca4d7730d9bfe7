#pragma once

#include <array>
#include <functional>
#include <optional>

#include "tuner/space.hpp"

namespace kerf {

/// Only `unpruned` times the configs that a space can run but does not prefer.
enum class Strategy { model, random, exhaustive, unpruned };
inline constexpr std::array strategy_names{"model", "random", "exhaustive", "unpruned"};

struct Effort {
  Strategy strategy = Strategy::model;
  /// For each space. If unset, a search ends once it has long found nothing better.
  std::optional<std::size_t> evaluations;
  std::uint64_t seed = 0;
};

/// What an exploration needs from the search that it is part of.
struct Explorer {
  /// The config's cost; nothing if it failed.
  std::function<std::optional<double>(const Config&)> evaluate;
  /// Configs that won elsewhere, likeliest first. Asked only for a large space.
  std::function<std::vector<Config>()> hints = [] { return std::vector<Config>(); };
  /// The least cost in the spaces before this one.
  double cost_to_beat = 1e300;
};

/// Evaluates configs of the space, none twice: all of a small one, or what the strategy picks.
/// Given the same seed and costs, it picks the same.
void explore(const Space& space, const Effort& effort, const Explorer& explorer);

}  // namespace kerf
