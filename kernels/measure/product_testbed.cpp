#include "kernels/measure/product_testbed.hpp"

#include <fmt/format.h>

namespace kerf {
namespace {

constexpr int seed_of_result = 100;
constexpr int repeats_for_determinism = 3;

}  // namespace

ProductTestbed::ProductTestbed(const Dense& result, int align, bool beta_is_zero,
                               bool deterministic, const Queue& queue)
    : queue_(queue),
      result_(result),
      memory_(queue, result.storage.span(result.batch) * size_of(result.type), align),
      beta_is_zero_(beta_is_zero),
      deterministic_(deterministic) {
  result_.data = memory_.data();
  memory_.seal();
  reset_result();
}

void ProductTestbed::start(std::vector<GuardedBuffer*> inputs) {
  inputs_ = std::move(inputs);
  fill_inputs();
  for (GuardedBuffer* input : inputs_) input->seal();
}

std::optional<std::string> ProductTestbed::fault_of(const Run& run) {
  if (!expected_) {
    reset_result();
    expected_ = reference();
  }
  auto fault = examine(run);
  if (fault) {
    for (const GuardedBuffer* input : inputs_) input->poison_all();
    fill_inputs();
  }
  reset_result();
  return fault;
}

/// With beta = 0 it stays poisoned: a kernel that reads it returns NaN.
void ProductTestbed::reset_result() {
  memory_.poison_all();
  if (!beta_is_zero_) fill_random(result_, seed_of_result, queue_);
}

void ProductTestbed::run_afresh(const Run& run) {
  reset_result();
  run();
  queue_.wait();
}

bool ProductTestbed::repeats_itself(const Run& run) {
  const std::uint64_t first = memory_.checksum();
  for (int repeat = 1; repeat < repeats_for_determinism; ++repeat) {
    run_afresh(run);
    if (memory_.checksum() != first) return false;
  }
  return true;
}

std::optional<std::string> ProductTestbed::examine(const Run& run) {
  run_afresh(run);
  if (deterministic_ && !repeats_itself(run)) return "two runs gave different bits";
  if (const auto element = expected_->first_mismatch_then_poison()) {
    return fmt::format("element {} of the result is outside the error bound", *element);
  }
  if (!memory_.is_as_sealed()) return "it wrote outside the result";
  for (const GuardedBuffer* input : inputs_) {
    if (!input->is_as_sealed()) return "it changed an input";
  }
  return std::nullopt;
}

}  // namespace kerf
