#pragma once

#include "kernels/transpose/stamps.hpp"
#include "kernels/transpose/variant.hpp"

namespace kerf::transpose {

/// One rank's operands, which the steps of a cycle go back and forth between.
class Arrays {
 public:
  /// Enough for every process grid that the problem may have, and a guard band.
  static std::int64_t capacity_for(const Problem& problem, int rank);
  static int count_for(const Problem& problem) {
    return problem.in_place || problem.kind == Kind::halo ? 1 : 2;
  }

  /// `memory` has `count_for` arrays of `capacity_for` elements.
  Arrays(Problem problem, int rank, std::vector<void*> memory, Queue queue);

  void run_cycle(const Plan& plan) const;

  /// Checks each step on its own, since a round trip hides mirrored faults. It always does every
  /// step, so that the other ranks are not left waiting.
  [[nodiscard]] std::optional<std::string> fault_of(const Plan& plan, int process_rows) const;

 private:
  [[nodiscard]] void* array(std::size_t turn) const { return memory_[turn % memory_.size()]; }

  Problem problem_;
  int rank_;
  int steps_;
  std::vector<void*> memory_;
  Queue queue_;
};

}  // namespace kerf::transpose
