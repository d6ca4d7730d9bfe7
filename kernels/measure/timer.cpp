#include "kernels/measure/timer.hpp"

#include "kernels/integers.hpp"
#include "kernels/measure/probes.hpp"

namespace kerf {
namespace {

// Caches do not replace strictly the oldest line, so reading their size once leaves some.
constexpr int eviction_factor = 3;
constexpr int first_lead_us = 25;
constexpr int longest_lead_us = 1600;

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

double Timer::sample_us(const Run& run) {
  // The device must still be busy when the host has queued the whole run. If it was not, the
  // sample is taken again behind a longer lead.
  for (int lead_us = first_lead_us;; lead_us *= 4) {
    if (cache_ == Cache::warm) run();
    if (queue_.device().is_gpu) keep_busy(queue_, lead_us, zeros_);
    if (cache_ == Cache::cold) read_through(queue_, zeros_);
    stopwatch_.start();
    run();
    stopwatch_.stop();
    const bool is_clean = !stopwatch_.may_include_launch();
    const double time_us = stopwatch_.microseconds();
    if (is_clean || lead_us >= longest_lead_us) return time_us;
  }
}

std::vector<Samples> Timer::interleave(const std::vector<Run>& runs, int rounds) {
  std::vector<Samples> samples(runs.size());
  for (int round = 0; round < rounds; ++round) {
    // The starter rotates, so that no run always follows the same other.
    for (std::size_t turn = 0; turn < runs.size(); ++turn) {
      const std::size_t index = (turn + round) % runs.size();
      samples[index].push_back(sample_us(runs[index]));
    }
  }
  return samples;
}

}  // namespace kerf
