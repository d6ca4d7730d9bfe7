#include "kernels/gemm/cuda/schedule.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace kerf::gemm {
namespace {

constexpr std::int64_t as_many_as_fit = 1024;

std::int64_t tiles_of(const Problem& problem, const Workforce& force) {
  return ceil_div(problem.m, force.tile_m) * ceil_div(problem.n, force.tile_n) * problem.batch;
}

/// The steps of the busiest worker.
double longest_run(const Schedule& s) {
  return static_cast<double>(ceil_div(s.whole_tiles, s.workers)) * s.steps + s.start_of(1);
}

}  // namespace

Schedule schedule_of(const Problem& problem, const Config& config, const Workforce& force) {
  const std::int64_t tiles = tiles_of(problem, force);
  const std::int64_t steps = ceil_div(problem.k, force.tile_k);
  const std::int64_t last = tiles % force.workers;
  std::int64_t sharers = 0;
  if (last > 0) {
    sharers = config.at("stream_k") == 1
                  ? std::min(force.workers, last * steps)
                  : last * std::min({config.at("split_k"), force.workers / last, steps});
  }
  Schedule schedule{};
  schedule.tiles_m = static_cast<unsigned>(ceil_div(problem.m, force.tile_m));
  schedule.tiles_n = static_cast<unsigned>(ceil_div(problem.n, force.tile_n));
  // The tiles of one wave then cover a square, which has the least of A and B.
  const double height = std::sqrt(static_cast<double>(force.workers * force.tile_n) /
                                  static_cast<double>(force.tile_m));
  const auto bands = static_cast<unsigned>(std::max(1.0, std::round(schedule.tiles_m / height)));
  schedule.band = ceil_div(schedule.tiles_m, bands);
  schedule.steps = static_cast<int>(steps);
  schedule.workers = static_cast<int>(std::min(force.workers, std::max(tiles, sharers)));
  if (sharers > last) {
    schedule.shared_tiles = static_cast<int>(last);
    schedule.sharers = static_cast<int>(sharers);
    schedule.share = static_cast<int>(last * steps / sharers);
    schedule.extra = static_cast<int>(last * steps % sharers);
  }
  schedule.whole_tiles = static_cast<int>(tiles) - schedule.shared_tiles;
  return schedule;
}

Buffer equip(Schedule& schedule, std::int64_t tile_bytes, int parts, const Queue& queue) {
  if (schedule.sharers == 0) return {};
  const std::int64_t sum_bytes = (schedule.sharers + schedule.shared_tiles) * tile_bytes;
  const std::int64_t counter_bytes = std::int64_t{4} * schedule.shared_tiles * parts;
  Buffer workspace(queue, sum_bytes + counter_bytes);
  schedule.partial_sums = workspace.data();
  schedule.arrivals = reinterpret_cast<unsigned*>(workspace.data<char>() + sum_bytes);
  queue.fill(schedule.arrivals, 0, counter_bytes);
  return workspace;
}

void add_schedule_axis(Space& space, const Problem& problem,
                       const std::function<Workforce(const Config&)>& workforce_of) {
  const auto split = [](std::int64_t most) { return Config{{"split_k", most}, {"stream_k", 0}}; };
  space.axis(
      {split(1), split(2), split(4), split(as_many_as_fit), {{"split_k", 1}, {"stream_k", 1}}});
  space.require("sizes, tiles and shared steps below 2^30", [=](const Config& config) {
    const Workforce force = workforce_of(config);
    const std::int64_t tiles = tiles_of(problem, force);
    return std::max({problem.m, problem.n, problem.k, tiles}) < INT_MAX / 2 &&
           std::min(tiles, force.workers) * ceil_div(problem.k, force.tile_k) < INT_MAX / 2;
  });
  // Each way of sharing must shorten the longest run noticeably against the plainer way before it.
  space.prefer([=](const Config& config) {
    const std::int64_t most = config.at("split_k");
    const bool streams = config.at("stream_k") == 1;
    if (most == 1 && !streams) return true;
    const Workforce force = workforce_of(config);
    const Config plainer = split(streams ? as_many_as_fit : std::min<std::int64_t>(4, most / 2));
    return 1.02 * longest_run(schedule_of(problem, config, force)) <
           longest_run(schedule_of(problem, plainer, force));
  });
  // Leaving most workers idle loses, wherever k is deep enough to share.
  space.prefer([=](const Config& config) {
    const Workforce force = workforce_of(config);
    const Schedule schedule = schedule_of(problem, config, force);
    return 3 * schedule.workers > force.workers || longest_run(schedule) <= 16;
  });
}

}  // namespace kerf::gemm
