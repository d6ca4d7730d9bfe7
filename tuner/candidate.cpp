#include "tuner/candidate.hpp"

#include <algorithm>
#include <sstream>

namespace kerf {

Config::value_type textual(const std::string& parameter, const std::string& text) {
  return {parameter + "=" + text, 1};
}

std::map<std::string, Value> values_of(const Config& config) {
  std::map<std::string, Value> values;
  for (const auto& [name, number] : config) {
    const auto mark = name.find('=');
    values[name.substr(0, mark)] = mark == name.npos ? Value(number) : name.substr(mark + 1);
  }
  return values;
}

Config config_of(const std::map<std::string, Value>& values) {
  Config config;
  for (const auto& [name, value] : values) {
    const auto* number = std::get_if<std::int64_t>(&value);
    config.insert(number != nullptr ? Config::value_type(name, *number)
                                    : textual(name, to_text(value)));
  }
  return config;
}

std::string to_text(const Config& config) {
  std::string text;
  for (const auto& [name, value] : values_of(config))
    text += (text.empty() ? "" : ",") + name + "=" + to_text(value);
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
