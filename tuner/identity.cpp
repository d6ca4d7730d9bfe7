#include "tuner/identity.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kerf {

ProblemKey identifying(ProblemKey problem) {
  if (problem.contains("structure")) {
    problem.erase("matrix");
    problem.erase("tile");
  }
  return problem;
}

double calls_of(const ProblemKey& problem) {
  const auto found = problem.find("calls");
  const auto* calls = found == problem.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
  return calls != nullptr ? static_cast<double>(*calls) : HUGE_VAL;
}

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

}  // namespace kerf
