#pragma once

#include <algorithm>
#include <vector>

#include "tuner/error.hpp"
#include "tuner/space.hpp"

namespace kerf {

/// The instances of a kernel template, by the parameters that are its template arguments. A
/// space takes its axis from the same list, so it cannot offer what was not compiled.
template <class Function>
class Compiled {
 public:
  struct Instance {
    Config constants;
    Function* function;
  };

  Compiled(std::initializer_list<Instance> instances) : instances_(instances) {}

  [[nodiscard]] std::vector<Config> axis() const {
    std::vector<Config> choices;
    choices.reserve(instances_.size());
    for (const Instance& instance : instances_) choices.push_back(instance.constants);
    return choices;
  }

  [[nodiscard]] Function* find(const Config& config) const {
    for (const auto& [constants, function] : instances_) {
      if (std::includes(config.begin(), config.end(), constants.begin(), constants.end())) {
        return function;
      }
    }
    throw Unsupported("no kernel was compiled for " + to_text(config));
  }

 private:
  std::vector<Instance> instances_;
};

}  // namespace kerf
