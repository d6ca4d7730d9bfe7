#pragma once

#include "kernels/measure/expected.hpp"
#include "kernels/measure/guarded_buffer.hpp"
#include "kernels/task.hpp"

namespace kerf {

/// The testbed of any product that adds alpha times its inputs to beta times a dense result.
class ProductTestbed : public Testbed {
 public:
  std::optional<std::string> fault_of(const Run& run) final;

 protected:
  // Neither is 1, nor real, so that no kernel passes by leaving it out. Beta is less than 1 in
  // size, so that the result stays bounded however often a run is repeated.
  static constexpr c128 alpha{1.25, -0.5};
  [[nodiscard]] c128 beta() const { return beta_is_zero_ ? c128{} : c128{-0.625, 0.375}; }

  /// Allocates the result, and sets `result.data`.
  ProductTestbed(const Dense& result, int align, bool beta_is_zero, bool deterministic,
                 const Queue& queue);

  /// Calls `fill_inputs`, and from then on watches these for changes.
  void start(std::vector<GuardedBuffer*> inputs);

  /// The inputs are poisoned beforehand.
  virtual void fill_inputs() = 0;
  [[nodiscard]] virtual Expected reference() const = 0;

  [[nodiscard]] const Dense& result() const { return result_; }
  [[nodiscard]] const Queue& queue() const { return queue_; }

 private:
  void reset_result();
  void run_afresh(const Run& run);
  bool repeats_itself(const Run& run);
  std::optional<std::string> examine(const Run& run);

  Queue queue_;
  Dense result_;
  GuardedBuffer memory_;
  bool beta_is_zero_, deterministic_;
  std::vector<GuardedBuffer*> inputs_;
  std::optional<Expected> expected_;
};

}  // namespace kerf
