#pragma once

#include "kernels/choice.hpp"
#include "kernels/runtime/device.hpp"
#include "tuner/space.hpp"

namespace kerf {

/// A problem's sizes, by name.
using Sizes = std::map<std::string, std::int64_t>;

/// A kernel of your own, with operands for one problem.
struct Experiment {
  /// Queues the kernel on Kokkos's default execution space instance, or on that one's stream.
  std::function<void(const Config&)> run;
  /// Spoils the output, so that a run which writes nothing fails the check.
  std::function<void()> spoil;
  std::function<bool()> is_right;
};

struct Tunable {
  std::string name;                ///< The family, in lower case: "stencil" in stencil:n=512.
  std::vector<std::string> sizes;  ///< The keys of a problem, in lower case.
  std::string version;             ///< Change it with the kernel: entries of another are stale.
  /// The first choice on each axis makes the baseline.
  std::function<Space(const Sizes&, const Device&)> space;
  std::function<Experiment(const Sizes&)> set_up;
};

/// The whole kerf program, with these families too. Call it from main, before Kokkos is started.
/// It is in the library kerf::commands.
int run_program(int count, char** words, const std::vector<Tunable>& tunables);

/// The config to run, on the default execution space's device. Kokkos must be running.
Choice look_up(const Tunable& tunable, const Sizes& sizes, const Table& table);

}  // namespace kerf
