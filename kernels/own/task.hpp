#pragma once

#include "kernels/task.hpp"

// Users' own kernels and programs, as tasks.
namespace kerf::own {

struct Problem {
  ProblemKey key;
  std::string text;
  std::function<Space(const Device&)> space;
  std::string space_version;
  /// The baseline, and what a lookup answers without an entry. If unset, each axis's first
  /// choice, or else some config that the space allows.
  std::optional<Config> usual;
  Freshness freshness;
  std::function<std::unique_ptr<Testbed>(const Queue&)> testbed;
  bool limits_its_trials = false;
};

/// Its variants are "default", with the usual config alone, and "tuned".
std::unique_ptr<Task> make_task(Problem problem);

}  // namespace kerf::own
