#include "kernels/gemm/pointer_plan.hpp"

#include <fmt/format.h>

#include <bit>

#include "kernels/gemm/key.hpp"
#include "kernels/gemm/task.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {

ChosenPlan plan_for(const Problem& problem, const Table& table, const Queue& queue,
                    const SelfTuning& tuning) {
  const Variants& variants = variants_for(problem);
  ChosenPlan chosen = choose(variants, problem, table, queue);
  if (chosen.choice.match == Match::exact || !problem.has_products()) return chosen;
  if (misses_file()) record_miss(to_text(problem));
  const auto tuned = tune_now(*make_task(problem, variants), table, queue, tuning);
  return tuned ? choose(variants, problem, *tuned, queue) : chosen;
}

int alignment_of(Scalar type, const Operands& operands) {
  const auto bits = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
  const int bytes =
      1 << std::countr_zero(bits(operands.a) | bits(operands.b) | bits(operands.c) | 16U);
  if (bytes >= size_of(type)) return bytes;
  throw InputError(
      fmt::format("{} data must be aligned to {} bytes", to_text(type), size_of(type)));
}

PointerPlan::PointerPlan(const Problem& problem, const Table& table, const Queue& queue,
                         const SelfTuning& tuning)
    : type_(problem.type),
      align_(problem.is_listed() ? 0 : problem.align),
      chosen_(plan_for(problem, table, queue, tuning)) {
  if (problem.is_listed()) return;
  if (problem.has_f8_inputs) {
    // The vendor's call for any alignment would need a workspace as large as the inputs.
    for_any_alignment_ = [](const Operands&) {
      throw InputError("f8 data must be as well aligned as that which the plan was made for");
    };
    return;
  }
  const Variants& variants = variants_for(problem);
  const bool is_baseline = chosen_.choice.candidate.variant == variants.front().name;
  for_any_alignment_ = is_baseline ? chosen_.plan : choose(variants, problem, {}, queue).plan;
}

}  // namespace kerf::gemm
