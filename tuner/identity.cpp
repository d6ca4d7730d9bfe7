#include "tuner/identity.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kerf {

bool identifies(const std::string& key, const ProblemKey& problem) {
  if (key == "matrix" || key == "tile") return !problem.contains("structure");
  return key != "file";
}

ProblemKey identifying(const ProblemKey& problem) {
  ProblemKey kept = problem;
  std::erase_if(kept, [&](const auto& field) { return !identifies(field.first, problem); });
  return kept;
}

std::optional<std::int64_t> integer_in(const ProblemKey& problem, const std::string& key) {
  const auto found = problem.find(key);
  const auto* number = found == problem.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

double calls_of(const ProblemKey& problem) {
  const auto calls = integer_in(problem, "calls");
  return calls ? static_cast<double>(*calls) : HUGE_VAL;
}

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

}  // namespace kerf
