#pragma once

#include <optional>
#include <span>

#include "kernels/fields.hpp"
#include "kernels/transpose/problem.hpp"

// Permutations, transposes and halos as users write them and as tables store them.
namespace kerf::transpose {

std::string_view name_of(Kind kind);
std::span<const std::string_view> keys_of(Kind kind);

/// Throws InputError.
Problem parse(Kind kind, const Fields& fields);

ProblemKey key_of(const Problem& problem);
std::string to_text(const Problem& problem);

/// How unlike the two are; nothing if the stored problem's winner says little about the other.
std::optional<double> distance(const Problem& wanted, const ProblemKey& stored);

}  // namespace kerf::transpose
