#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "tuner/identity.hpp"

namespace kerf {

bool is_power_capped(const Provenance& telemetry);

/// The driver reports a power limit late or not at all, so a lowered clock counts too.
inline bool is_lowered(double clock_mhz, double top_mhz) {
  return clock_mhz > 0 && clock_mhz < 0.97 * top_mhz;
}

/// A GPU that has met its power limit keeps its clock low for a while. Short problems would all be
/// timed within that while, so that their times depended on what stood before them in the workload.
class Cooling {
 public:
  explicit Cooling(std::function<Provenance()> telemetry,
                   std::chrono::milliseconds patience = std::chrono::seconds(3))
      : telemetry_(std::move(telemetry)), patience_(patience) {}

  /// Waits until the clock is back. Once that has been in vain, it never waits again.
  void before_problem(double floor_us);

 private:
  bool is_slowed();

  std::function<Provenance()> telemetry_;
  std::chrono::milliseconds patience_;
  double top_mhz_ = 0;
  bool stays_slowed_ = false;
};

}  // namespace kerf
