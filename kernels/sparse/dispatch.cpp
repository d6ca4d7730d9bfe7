#include "kernels/sparse/dispatch.hpp"

#include "kernels/dispatch.hpp"
#include "kernels/sparse/key.hpp"
#include "kernels/sparse/portable/structure.hpp"

namespace kerf::sparse {

Plan prepare(const Variants& variants, const Problem& problem, const Candidate& candidate,
             const Queue& queue) {
  Plan plan;
  if (problem.has_products()) {
    const Variant& variant = variant_to_run(variants, problem, candidate, queue);
    plan = variant.prepare(problem, candidate.config, queue);
  }
  plan.run = [product = std::move(plan.run), problem, queue](const Operands& operands) {
    if (product && !is_zero(operands.alpha)) return product(operands);
    scale_y(problem, operands, queue);
  };
  return plan;
}

Choice choose(const Variants& variants, const Problem& problem, const Table& table,
              const Queue& queue, Plan* plan) {
  const auto attempt = [&](const Candidate& candidate) {
    variant_to_run(variants, problem, candidate, queue);
    if (plan != nullptr) *plan = prepare(variants, problem, candidate, queue);
  };
  const Candidate baseline = baselines_of(variants, problem, queue).front();
  return choose_by(attempt, variants, problem, baseline, table, queue, Libraries::late);
}

}  // namespace kerf::sparse
