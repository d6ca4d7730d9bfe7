#include "kernels/measure/cooling.hpp"

#include <algorithm>
#include <thread>

#include "tuner/table.hpp"

namespace kerf {
namespace {

// Longer ones soon set the clock themselves.
constexpr double longest_short_us = 100;

}  // namespace

bool is_power_capped(const Provenance& telemetry) {
  return noted(telemetry, "throttle").find("power_cap") != std::string::npos;
}

bool Cooling::is_slowed() {
  const Provenance now = telemetry_();
  // A CPU's clock says little.
  if (!now.contains("core_clock_mhz") || !now.contains("throttle")) return false;
  const double clock_mhz = noted_number(now, "core_clock_mhz");
  top_mhz_ = std::max(top_mhz_, clock_mhz);
  return is_power_capped(now) || is_lowered(clock_mhz, top_mhz_);
}

void Cooling::before_problem(double floor_us) {
  const auto end = std::chrono::steady_clock::now() + patience_;
  while (!stays_slowed_ && is_slowed() && floor_us <= longest_short_us) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    stays_slowed_ = std::chrono::steady_clock::now() > end;
  }
}

}  // namespace kerf
