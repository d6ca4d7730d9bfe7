#include "tuner/candidate.hpp"

namespace kerf {

std::string to_text(const Config& config) {
  std::string text;
  for (const auto& [name, value] : config) {
    text += (text.empty() ? "" : ",") + name + "=" + std::to_string(value);
  }
  return text;
}

std::string to_text(const Candidate& candidate) {
  if (candidate.config.empty()) return candidate.variant;
  return candidate.variant + " " + to_text(candidate.config);
}

}  // namespace kerf
