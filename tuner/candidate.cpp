#include "tuner/candidate.hpp"

#include <algorithm>
#include <sstream>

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

Candidate candidate_from_text(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == '=' || letter == ','; }, ' ');
  std::istringstream words(text);
  Candidate candidate;
  words >> candidate.variant;
  for (std::string name; words >> name;) words >> candidate.config[name];
  return candidate;
}

}  // namespace kerf
