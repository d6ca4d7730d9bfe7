#include "kernels/transpose/mpi/array_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/transpose/key.hpp"
#include "kernels/transpose/mpi/testbed.hpp"
#include "kernels/transpose/task.hpp"
#include "tuner/error.hpp"

namespace kerf::transpose {

ArrayPlan::ArrayPlan(std::shared_ptr<Ranks> ranks, Problem problem, const Table& table,
                     const SelfTuning& tuning)
    : problem_(std::move(problem)), steps_(problem_.steps()) {
  problem_.ranks = ranks->size();
  problem_.ranks_per_node = ranks->per_node();
  problem_.team = ranks;
  std::optional<std::string> fault;
  std::string own;
  try {
    validate(problem_);
    own = workload();
  } catch (const InputError& error) {
    fault = error.what();
  }
  std::string first = own;
  ranks->broadcast(first);
  if (!fault && first != own)
    fault = fmt::format("it asks for {}, but the first rank for {}", own, first);
  if (const auto complaint = ranks->first_complaint(fault)) throw InputError(*complaint);

  Choice choice;
  lead(ranks, [&] { choice = choose_or_tune(problem_, table, ranks->queue(), tuning); });
  try {
    take_first_ranks(choice);
  } catch (const Unsupported&) {
    take_first_ranks(choose(problem_, {}, ranks->queue()));
  }
}

void ArrayPlan::take_first_ranks(const Choice& choice) {
  std::string text = static_cast<char>(choice.match) + kerf::to_text(choice.candidate);
  problem_.team->broadcast(text);
  choice_ = {static_cast<Match>(text.front()), candidate_from_text(text.substr(1))};
  rows_ = process_rows(choice_.candidate.config);
  plan_ = prepare(problem_, choice_.candidate, problem_.team->queue());
}

void ArrayPlan::run(std::array<int, 2> step, const void* from, std::int64_t from_size, void* to,
                    std::int64_t to_size) const {
  const auto found = std::find(steps_.begin(), steps_.end(), step);
  if (found == steps_.end())
    throw InputError("a step goes between X and Y or, in a 3D grid, Y and Z");
  if (from_size < pencil(step[0]).elements || to_size < pencil(step[1]).elements) {
    throw InputError("a View is smaller than its pencil");
  }
  if (problem_.kind == Kind::transpose && from == to && from != nullptr && !problem_.in_place) {
    throw InputError("input and output are the same View; make the plan with in_place");
  }
  plan_(static_cast<int>(found - steps_.begin()), from, to);
}

Pencil ArrayPlan::pencil(int axis, int rank) const {
  if (axis < 0 || axis > 2 || rank < 0 || rank >= problem_.ranks)
    throw InputError("no such pencil");
  return problem_.pencil(rows_, rank, axis);
}

std::string ArrayPlan::workload() const { return to_text(problem_); }

}  // namespace kerf::transpose
