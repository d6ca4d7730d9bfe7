// A GEMM kernel's tiles fit some sizes and not the next, so a narrow lead does not travel far.

#include "tuner/neighbour.hpp"

#include <algorithm>
#include <cmath>

namespace kerf {
namespace {

constexpr double own_lead_per_doubling = 1.08;
// Among many small matrices, the vendor's speed and kerf's both jump from one side to the next.
constexpr double further_lead_per_doubled_side = 1.3;
// A vendor's algorithm is one fixed tiling, which no config tells. Sizes a few percent away have
// cost it a quarter of its speed.
constexpr double vendors_lead_per_doubling = 1.22;
constexpr double vendors_least_lead = 1.25;

double size_in(const ProblemKey& problem, const char* name) {
  return static_cast<double>(integer_in(problem, name).value_or(1));
}

double results_of(const ProblemKey& problem) {
  return size_in(problem, "m") * size_in(problem, "n") * size_in(problem, "batch");
}

double loss_to_small_sides(const ProblemKey& tuned, const ProblemKey& problem) {
  if (size_in(tuned, "batch") < 64 || std::max(size_in(tuned, "m"), size_in(tuned, "n")) > 64)
    return 1;
  double doublings = 0;
  for (const char* side : {"m", "n", "k"})
    doublings += std::abs(std::log2(size_in(problem, side) / size_in(tuned, side)));
  return std::pow(further_lead_per_doubled_side, doublings);
}

/// The tiles of the busiest compute unit.
double waves_of(const ProblemKey& problem, const Config& config, int units) {
  const auto setting = [&](const char* name) {
    return config.contains(name) ? static_cast<double>(config.at(name)) : 0;
  };
  const double tiles = std::ceil(size_in(problem, "m") / setting("tile_m")) *
                       std::ceil(size_in(problem, "n") / setting("tile_n")) *
                       size_in(problem, "batch");
  const double parts = setting("stream_k") == 1 ? units : std::max(1.0, setting("split_k"));
  return std::ceil(tiles * parts / units) / parts;
}

/// One tile more can take a whole wave more, while the baseline's time grows with the problem.
double loss_to_waves(const Entry& neighbour, const Config& config, const ProblemKey& problem) {
  const int units = neighbour.device.compute_units;
  if (units <= 0 || !config.contains("tile_m") || !config.contains("tile_n")) return 1;
  return waves_of(problem, config, units) / waves_of(neighbour.problem, config, units) /
         std::max(1.0, results_of(problem) / results_of(neighbour.problem));
}

}  // namespace

bool is_lead_enough(const Entry& neighbour, const Candidate& candidate, double time_us,
                    const ProblemKey& problem, double distance) {
  if (noted(neighbour.problem, "family") != "gemm") return true;
  // Its tiles are cut to fill one size's waves.
  if (candidate.variant == "wgmma_single") return distance == 0;
  double needed = 1;
  if (neighbour.freshness.library.empty()) {
    needed = std::max(
        std::pow(own_lead_per_doubling, distance) * loss_to_small_sides(neighbour.problem, problem),
        loss_to_waves(neighbour, candidate.config, problem));
  } else if (distance > 0) {
    needed = vendors_least_lead * std::pow(vendors_lead_per_doubling, distance);
  }
  return neighbour.baseline_us.value_or(HUGE_VAL) >= time_us * needed;
}

}  // namespace kerf
