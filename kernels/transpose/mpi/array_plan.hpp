#pragma once

#include "kernels/self_tuning.hpp"
#include "kernels/transpose/mpi/ranks.hpp"
#include "kernels/transpose/variant.hpp"

namespace kerf::transpose {

/// What TransposePlan and HaloPlan do once the types of their Views are out of the way.
class ArrayPlan {
 public:
  /// Collective. The first rank's table and tuning decide for all.
  ArrayPlan(std::shared_ptr<Ranks> ranks, Problem problem, const Table& table,
            const SelfTuning& tuning);

  /// Throws InputError on a rank whose arrays do not fit, which leaves the others waiting.
  void run(std::array<int, 2> step, const void* from, std::int64_t from_size, void* to,
           std::int64_t to_size) const;

  [[nodiscard]] Pencil pencil(int axis, int rank) const;
  [[nodiscard]] Pencil pencil(int axis) const { return pencil(axis, problem_.team->rank()); }
  [[nodiscard]] std::int64_t elements() const {
    return problem_.largest_pencil(rows_, problem_.team->rank());
  }
  [[nodiscard]] std::array<int, 2> process_grid() const { return {rows_, problem_.ranks / rows_}; }

  [[nodiscard]] Match match() const { return choice_.match; }
  [[nodiscard]] const Candidate& candidate() const { return choice_.candidate; }
  /// The problem as `kerf tune` takes it.
  [[nodiscard]] std::string workload() const;

 private:
  void take_first_ranks(const Choice& choice);

  Problem problem_;
  std::vector<std::array<int, 2>> steps_;
  Choice choice_;
  int rows_ = 1;
  Plan plan_;
};

}  // namespace kerf::transpose
