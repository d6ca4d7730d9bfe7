#include "kernels/gemm/dispatch.hpp"

#include "kernels/dispatch.hpp"
#include "kernels/gemm/key.hpp"
#include "kernels/gemm/portable/listed.hpp"
#include "kernels/gemm/split_k.hpp"

namespace kerf::gemm {

std::vector<NamedSpace> spaces(const Variants& variants, const Problem& problem,
                               const Queue& queue) {
  return spaces_of(variants, problem.has_products() ? variants.size() : 1, problem, queue);
}

Plan prepare(const Variants& variants, const Problem& problem, const Candidate& candidate,
             const Queue& queue) {
  Plan product;
  if (problem.has_products()) {
    const Variant& variant = variant_to_run(variants, problem, candidate, queue);
    product = variant.prepare(problem, candidate.config, queue);
  }
  Plan scaling = [problem, queue](const Operands& operands) { scale_c(problem, operands, queue); };
  if (problem.is_listed())
    scaling = plan_scaling_listed(problem, static_cast<int>(problem.k), queue);
  if (!product) return scaling;
  // As in BLAS, alpha = 0 reads neither A nor B.
  return [product, scaling](const Operands& operands) {
    (is_zero(operands.alpha) ? scaling : product)(operands);
  };
}

ChosenPlan choose(const Variants& variants, const Problem& problem, const Table& table,
                  const Queue& queue) {
  ChosenPlan chosen;
  const auto attempt = [&](const Candidate& candidate) {
    if (queue.takes_work()) {
      chosen.plan = prepare(variants, problem, candidate, queue);
    } else if (problem.has_products()) {
      variant_to_run(variants, problem, candidate, queue);
    }
  };
  chosen.choice = choose_by(attempt, variants, problem, {variants.front().name, {}}, table, queue,
                            Libraries::late);
  return chosen;
}

}  // namespace kerf::gemm
