#pragma once

#include <algorithm>

#include "kernels/choice.hpp"
#include "kernels/runtime/library_files.hpp"
#include "kernels/runtime/session.hpp"
#include "kernels/variant.hpp"
#include "tuner/error.hpp"

// From a family's list of variants to candidates and plans. The first variant is the baseline:
// it takes any problem, and its first config is what a plan runs without a table.
namespace kerf {

template <class Variant>
Freshness freshness(const Listed<Variant>& variant) {
  return {variant.source_hash, kernel_compiler(), kokkos_version(),
          variant.library_version != nullptr ? variant.library_version() : ""};
}

/// A library takes 100 ms to load and tell its version. If its files are those that the entry was
/// tuned with, the entry tells. `libraries` is their digest, or empty.
template <class Variant>
Freshness freshness(Listed<Variant> variant, const Entry& entry, const std::string& libraries) {
  if (variant.name != entry.winner.variant || libraries.empty() ||
      libraries != noted(entry, "libraries"))
    return freshness(variant);
  variant.library_version = nullptr;
  Freshness now = freshness(variant);
  now.library = entry.freshness.library;
  return now;
}

template <class Variants>
std::map<std::string, Freshness> freshness_by_name(const Variants& variants) {
  std::map<std::string, Freshness> all;
  for (const auto& variant : variants) all[variant.name] = freshness(variant);
  return all;
}

template <class Variants>
const typename Variants::value_type* find_variant(const Variants& all, const std::string& name) {
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.name == name; });
  return found == all.end() ? nullptr : &*found;
}

/// The spaces of the first `count` variants, in their order.
template <class Variants, class Problem>
std::vector<NamedSpace> spaces_of(const Variants& variants, std::size_t count,
                                  const Problem& problem, const Queue& queue) {
  std::vector<NamedSpace> all;
  for (std::size_t i = 0; i < count; ++i) {
    if (problem.deterministic && !variants[i].is_repeatable) continue;
    all.push_back({variants[i].name, variants[i].space(problem, queue)});
  }
  return all;
}

template <class Variants, class Problem>
std::vector<Candidate> baselines_of(const Variants& variants, const Problem& problem,
                                    const Queue& queue) {
  return candidates_in(spaces_of(variants, 1, problem, queue));
}

/// Throws Unsupported, saying why the candidate cannot run the problem.
template <class Variants, class Problem>
const auto& variant_to_run(const Variants& variants, const Problem& problem,
                           const Candidate& candidate, const Queue& queue) {
  const auto* variant = find_variant(variants, candidate.variant);
  if (variant == nullptr) throw Unsupported("this build has no variant " + candidate.variant);
  if (problem.deterministic && !variant->is_repeatable) {
    throw Unsupported("the variant may give other bits on each run");
  }
  if (variant->has_open_space) {
    if (!queue.takes_work()) throw NeedsDevice{};
  } else if (const auto objection = variant->space(problem, queue).objection(candidate.config)) {
    throw Unsupported(*objection);
  }
  return *variant;
}

/// Whether a family's vendor libraries are those of `late_libraries_digest`.
enum class Libraries { linked, late };

/// The table's answer, or else `baseline`. `attempt` throws Unsupported for a candidate that
/// cannot run the problem, and is last called with the one that is chosen.
template <class Variants, class Problem, class Attempt>
Choice choose_by(const Attempt& attempt, const Variants& variants, const Problem& problem,
                 const Candidate& baseline, const Table& table, const Queue& queue,
                 Libraries libraries) {
  Query query;
  query.problem = key_of(problem);
  query.device = queue.device().model;
  query.distance = [&](const ProblemKey& stored) { return distance(problem, stored); };
  query.freshness = [&](const std::string& name, const Entry& entry) -> std::optional<Freshness> {
    const auto* variant = find_variant(variants, name);
    if (variant == nullptr) return std::nullopt;
    // A plan is about to load the library anyway.
    if (queue.takes_work() || libraries == Libraries::linked || variant->library_version == nullptr)
      return freshness(*variant);
    return freshness(*variant, entry, late_libraries_digest());
  };
  query.accept = [&](const Candidate& candidate) {
    try {
      attempt(candidate);
      return true;
    } catch (const Unsupported&) {
      return false;
    } catch (const NeedsDevice&) {
      // Unless this code and library have run it on this very problem.
      const Entry* entry = table.find(query.problem, query.device);
      if (entry == nullptr || entry->winner != candidate ||
          entry->freshness != query.freshness(candidate.variant, *entry))
        throw;
      return true;
    }
  };
  const Answer answer = lookup(table, query);
  if (answer.accepted == nullptr) attempt(baseline);
  return choice_of(answer, baseline);
}

}  // namespace kerf
