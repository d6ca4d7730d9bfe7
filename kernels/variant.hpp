#pragma once

#include <string>
#include <vector>

#include "kernels/runtime/queue.hpp"
#include "tuner/space.hpp"

namespace kerf {

/// One way to solve a family's problems. For a type that it does not have, it is left empty.
template <class Problem, class Plan>
struct BasicVariant {
  Space (*space)(const Problem&, const Queue&) = nullptr;
  /// Gets a config that the space allows. May still throw Unsupported.
  Plan (*prepare)(const Problem&, const Config&, const Queue&) = nullptr;
  /// For a vendor's library: the version that is loaded.
  std::string (*library_version)() = nullptr;
  /// The space lists only a library's suggestions, and `prepare` asks it about any other config.
  bool has_open_space = false;
  /// Every run gives the same bits, at least for a problem that asks for it.
  bool is_repeatable = true;
};

template <class Variant>
struct Listed : Variant {
  std::string name;
  std::string source_hash;
};

}  // namespace kerf
