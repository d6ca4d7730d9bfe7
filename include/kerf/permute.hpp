#pragma once

#include "kerf/element.hpp"
#include "kernels/transpose/key.hpp"
#include "kernels/transpose/task.hpp"

namespace kerf {

using transpose::Order;
using transpose::Triple;

/// Copies a packed 3D array with x fastest into one with the axes in `order`, fastest first.
template <class T>
class PermutePlan {
 public:
  /// If the table has no entry that applies, the plan runs Kokkos's deep_copy.
  PermutePlan(const ExecutionSpace& space, const Triple& grid, const Order& order,
              const Table& table = standard_table(), const SelfTuning& tuning = {})
      : problem_{transpose::Kind::permute, scalar_of<T>(), grid} {
    problem_.layouts[1].order = order;
    validate(problem_);
    const Queue queue({space});
    choice_ = choose_or_tune(problem_, table, queue, tuning);
    plan_ = prepare(problem_, choice_.candidate, queue);
  }

  /// Queues the copy between two contiguous Views of any rank, and returns.
  template <class From, class To>
  void run(const From& from, const To& to) const {
    const std::int64_t cells = problem_.grid[0] * problem_.grid[1] * problem_.grid[2];
    if (contiguous_size<T>(from) < cells || contiguous_size<T>(to) < cells)
      throw InputError("a View is smaller than the grid");
    if (cells > 0 && from.data() == to.data())
      throw InputError("input and output are the same View");
    plan_(0, from.data(), to.data());
  }

  [[nodiscard]] Match match() const { return choice_.match; }
  [[nodiscard]] const Candidate& candidate() const { return choice_.candidate; }
  /// The problem as `kerf tune` takes it.
  [[nodiscard]] std::string workload() const { return transpose::to_text(problem_); }

 private:
  transpose::Problem problem_;
  Choice choice_;
  transpose::Plan plan_;
};

}  // namespace kerf
