#include "kernels/gemm/dispatch.hpp"

#include <algorithm>

#include "kernels/gemm/key.hpp"
#include "kernels/gemm/split_k.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

const ListedVariant* find(const Variants& variants, const std::string& name) {
  const auto found = std::find_if(variants.begin(), variants.end(),
                                  [&](const auto& variant) { return variant.name == name; });
  return found == variants.end() ? nullptr : &*found;
}

Plan prepare_product(const Variant& variant, const Problem& problem, const Config& config,
                     const Queue& queue) {
  if (problem.deterministic && !variant.is_repeatable) {
    throw Unsupported("the variant may give other bits on each run");
  }
  if (!variant.has_open_space) {
    if (const auto objection = variant.space(problem, queue).objection(config)) {
      throw Unsupported(*objection);
    }
  }
  return variant.prepare(problem, config, queue);
}

}  // namespace

std::vector<Candidate> candidates(const Variants& variants, const Problem& problem,
                                  const Queue& queue) {
  if (!problem.has_products()) return {{variants.front().name, {}}};
  std::vector<Candidate> all;
  for (const ListedVariant& variant : variants) {
    if (problem.deterministic && !variant.is_repeatable) continue;
    for (Config& config : variant.space(problem, queue).enumerate()) {
      all.push_back({variant.name, std::move(config)});
    }
  }
  return all;
}

Plan prepare(const Variants& variants, const Problem& problem, const Candidate& candidate,
             const Queue& queue) {
  const ListedVariant* variant = find(variants, candidate.variant);
  if (variant == nullptr) throw Unsupported("this build has no variant " + candidate.variant);
  Plan product;
  if (problem.has_products()) product = prepare_product(*variant, problem, candidate.config, queue);
  // As in BLAS, alpha = 0 reads neither A nor B.
  return [product, problem, queue](const Operands& operands) {
    if (product && !is_zero(operands.alpha)) return product(operands);
    scale_c(problem, operands, queue);
  };
}

Freshness freshness(const ListedVariant& variant) {
  return {variant.source_hash, kernel_compiler(), kokkos_version(),
          variant.library_version != nullptr ? variant.library_version() : ""};
}

ChosenPlan choose(const Variants& variants, const Problem& problem, const Table& table,
                  const Queue& queue) {
  Plan plan;
  Query query;
  query.problem = key_of(problem);
  query.device = queue.device().model;
  query.distance = [&](const ProblemKey& stored) { return distance(problem, stored); };
  query.freshness = [&](const std::string& name) {
    const ListedVariant* variant = find(variants, name);
    return variant != nullptr ? std::optional(freshness(*variant)) : std::nullopt;
  };
  query.accept = [&](const Candidate& candidate) {
    try {
      plan = prepare(variants, problem, candidate, queue);
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  };
  const Choice choice = choice_from(lookup(table, query), {variants.front().name, {}});
  return {choice, plan ? plan : prepare(variants, problem, choice.candidate, queue)};
}

}  // namespace kerf::gemm
