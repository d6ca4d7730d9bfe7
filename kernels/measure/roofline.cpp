#include "kernels/measure/roofline.hpp"

#include <algorithm>

#include "kernels/measure/probes.hpp"

namespace kerf {
namespace {

double fastest_us(Timer& timer, const Timer::Run& run, int samples) {
  const Samples times =
      interleave(1, samples, [&](std::size_t) { return timer.sample_us(run); }).front();
  return *std::min_element(times.begin(), times.end());
}

double measure_launch_us(Timer& timer) {
  const Buffer unused(timer.queue(), 8);
  return fastest_us(
      timer, [&] { keep_busy(timer.queue(), 0, unused); }, 7);
}

double measure_copy_bytes_per_us(Timer& timer) {
  const Queue& queue = timer.queue();
  // Large enough that what stays behind in the cache does not count.
  const std::int64_t wanted = (queue.device().is_gpu ? 32 : 4) * queue.device().cache_bytes;
  const std::int64_t bytes = std::min(wanted, queue.available_memory() / 4) / 256 * 256;
  const Buffer from(queue, bytes);
  const Buffer to(queue, bytes);
  queue.fill(from.data(), 0x5A, bytes);
  const double time_us =
      std::min(fastest_us(
                   timer, [&] { stream_copy(queue, to, from); }, 4),
               fastest_us(
                   timer, [&] { queue.copy(to.data(), from.data(), bytes); }, 3));
  return 2 * static_cast<double>(bytes) / time_us;
}

}  // namespace

Roofline::Roofline(Timer& timer)
    : timer_(timer),
      launch_us_(measure_launch_us(timer)),
      copy_bytes_per_us_(measure_copy_bytes_per_us(timer)) {}

double Roofline::flops_per_us(const Task& task) {
  double best = 0;
  for (const auto& [peak, products] : task.peaks(timer_.queue().device())) {
    double& rate = flops_per_us_[peak->text()];
    if (rate == 0) {
      const auto testbed = peak->testbed(timer_.queue());
      const auto run = testbed->prepare(peak->choose(Table(), timer_.queue()).candidate);
      rate = peak->cost().flops / fastest_us(timer_, run, 4);
    }
    best = std::max(best, rate / products);
  }
  return best;
}

void Roofline::describe(const Task& task, Entry& entry) {
  entry.flops = task.cost().flops;
  entry.bytes = task.cost().bytes;
  entry.floor_us = task.is_users() ? 0 : floor_us(task);
  entry.provenance["copy_gb_s"] = static_cast<std::int64_t>(copy_bytes_per_us_ / 1e3);
  if (const double rate = flops_per_us(task); rate > 0)
    entry.provenance["peak_gflop_s"] = static_cast<std::int64_t>(rate / 1e3);
}

double Roofline::floor_us(const Task& task) {
  const Cost cost = task.cost();
  const double rate = flops_per_us(task);
  const double arithmetic_us = rate > 0 ? cost.flops / rate : 0;
  return launch_us_ + std::max(cost.bytes / copy_bytes_per_us_, arithmetic_us);
}

}  // namespace kerf
