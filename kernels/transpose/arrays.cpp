#include "kernels/transpose/arrays.hpp"

#include <fmt/format.h>

namespace kerf::transpose {

std::int64_t Arrays::capacity_for(const Problem& problem, int rank) {
  constexpr std::int64_t guard_elements = 4096;
  std::int64_t elements = 0;
  for (const std::int64_t rows : problem.row_counts()) {
    elements = std::max(elements, problem.largest_pencil(static_cast<int>(rows), rank));
  }
  return elements + guard_elements;
}

Arrays::Arrays(Problem problem, int rank, std::vector<void*> memory, Queue queue)
    : problem_(std::move(problem)),
      rank_(rank),
      steps_(static_cast<int>(problem_.steps().size())),
      memory_(std::move(memory)),
      queue_(std::move(queue)) {}

void Arrays::run_cycle(const Plan& plan) const {
  for (int step = 0; step < steps_; ++step) plan(step, array(step), array(step + 1));
}

std::optional<std::string> Arrays::fault_of(const Plan& plan, int process_rows) const {
  const std::int64_t capacity = capacity_for(problem_, rank_);
  const bool has_two = memory_.size() == 2;
  Surroundings surroundings = has_two ? Surroundings::poisoned : Surroundings::unknown;
  if (problem_.kind == Kind::halo) surroundings = Surroundings::halos_filled;
  std::optional<std::string> fault;
  for (int step = 0; step < steps_; ++step) {
    const auto [from, to] = problem_.steps()[step];
    const StampedArray source{problem_.pencil(process_rows, rank_, from), array(step), capacity};
    const StampedArray target{problem_.pencil(process_rows, rank_, to), array(step + 1), capacity};
    if (has_two) queue_.fill(target.data, 0xFF, capacity * size_of(problem_.type));
    stamp(problem_, source, queue_);
    plan(step, source.data, target.data);
    queue_.wait();
    if (fault) continue;
    if (const auto element = first_wrong(problem_, target, surroundings, queue_)) {
      fault = fmt::format("element {} is wrong after the step from {} to {}", *element, "xyz"[from],
                          "xyz"[to]);
    } else if (has_two && first_wrong(problem_, source, Surroundings::poisoned, queue_)) {
      fault = "it changed its input";
    }
  }
  return fault;
}

}  // namespace kerf::transpose
