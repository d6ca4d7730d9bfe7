#include "bench/tune/shard.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <regex>

#include "tuner/error.hpp"

namespace kerf::bench {
namespace {

long number_in(const char* variable, long if_unset) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::atol(text) : if_unset;
}

Shard slurm_array() {
  const long first = number_in("SLURM_ARRAY_TASK_MIN", 0);
  const long step = std::max(number_in("SLURM_ARRAY_TASK_STEP", 1), 1L);
  const long count = number_in("SLURM_ARRAY_TASK_COUNT", 1);
  if (number_in("SLURM_ARRAY_TASK_MAX", first + (count - 1) * step) != first + (count - 1) * step) {
    throw InputError("this Slurm array has gaps; give each task --shard INDEX/COUNT");
  }
  return {static_cast<int>((number_in("SLURM_ARRAY_TASK_ID", first) - first) / step),
          static_cast<int>(count)};
}

}  // namespace

Shard Shard::from(const std::string& text, bool counts_tasks) {
  if (text.empty()) {
    const Shard array = slurm_array();
    const auto tasks = static_cast<int>(counts_tasks ? number_in("SLURM_STEP_NUM_TASKS", 1) : 1);
    const auto task = static_cast<int>(tasks > 1 ? number_in("SLURM_PROCID", 0) : 0);
    return {array.index * tasks + task, array.count * tasks};
  }
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"((\d{1,6})/(\d{1,6}))")) ||
      std::stoi(parts[1]) >= std::stoi(parts[2])) {
    throw InputError("--shard " + text + " is not INDEX/COUNT, with the index counted from 0");
  }
  return {std::stoi(parts[1]), std::stoi(parts[2])};
}

Workload Shard::share_of(Workload workload) const {
  if (count == 1) return workload;
  // Dealt from the largest down, so that the shards take about equally long.
  std::vector<std::tuple<double, ProblemKey, std::size_t>> order;
  for (std::size_t i = 0; i < workload.size(); ++i) {
    const Task& task = *workload[i].task;
    order.emplace_back(task.ranks() > 0 ? 0 : -task.cost().bytes, identifying(task.key()), i);
  }
  std::sort(order.begin(), order.end());
  Workload share;
  for (std::size_t turn = index; turn < order.size(); turn += count) {
    share.push_back(std::move(workload[std::get<2>(order[turn])]));
  }
  return share;
}

double seconds_left_in_job() {
  const long end = number_in("SLURM_JOB_END_TIME", 0);
  if (end == 0) return HUGE_VAL;
  const auto left = static_cast<double>(end - std::time(nullptr));
  return left - std::min(30.0, left / 4);
}

}  // namespace kerf::bench
