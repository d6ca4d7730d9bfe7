#include "kernels/measure/timer.hpp"

#include <algorithm>

#include "kernels/integers.hpp"
#include "kernels/measure/probes.hpp"

namespace kerf {
namespace {

// Caches do not replace strictly the oldest line, so reading their size once leaves some.
constexpr int eviction_factor = 3;
constexpr int first_lead_us = 25;
constexpr int longest_lead_us = 1600;
constexpr double bump_matters_below_us = 150;

std::int64_t eviction_bytes(const Device& device, Cache cache) {
  return cache == Cache::cold ? round_up(eviction_factor * device.cache_bytes, 256) : 256;
}

}  // namespace

std::string to_text(Cache cache) { return cache == Cache::cold ? "cold" : "warm"; }

Timer::Timer(const Queue& queue, Cache cache)
    : queue_(queue),
      cache_(cache),
      zeros_(queue, eviction_bytes(queue.device(), cache)),
      stopwatch_(queue) {
  queue_.fill(zeros_.data(), 0, zeros_.bytes());
}

void Timer::set_cache(const Run& run) {
  if (cache_ == Cache::warm) return run();
  read_through(queue_, zeros_);
}

double Timer::sample_us(const Run& run) {
  const double time_us = single_us(run);
  // A GPU adds a microsecond to every second or fourth call. Runs that take turns fall in step
  // with that, so that one of them can get it all.
  const bool may_be_bumped = queue_.device().is_gpu && time_us < bump_matters_below_us;
  return may_be_bumped ? std::min(time_us, single_us(run)) : time_us;
}

double Timer::single_us(const Run& run) {
  // The device must still be busy when the host has queued the whole run. If it was not, the
  // sample is taken again behind a longer lead.
  for (int lead_us = first_lead_us;; lead_us *= 4) {
    if (queue_.device().is_gpu) keep_busy(queue_, lead_us, zeros_);
    set_cache(run);
    stopwatch_.start();
    run();
    stopwatch_.stop();
    const bool is_clean = !stopwatch_.may_include_launch();
    const double time_us = stopwatch_.microseconds();
    if (is_clean || lead_us >= longest_lead_us) return time_us;
  }
}

std::vector<Samples> interleave(std::size_t count, int rounds,
                                const std::function<double(std::size_t)>& sample_us) {
  std::vector<Samples> samples(count);
  for (int round = 0; round < rounds; ++round) {
    // The starter rotates, so that no run always follows the same other.
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t index = (turn + round) % count;
      samples[index].push_back(sample_us(index));
    }
  }
  return samples;
}

}  // namespace kerf
