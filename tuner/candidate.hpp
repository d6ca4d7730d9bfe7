#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "tuner/identity.hpp"

namespace kerf {

/// A variant's parameters, by name.
using Config = std::map<std::string, std::int64_t>;

/// A parameter whose value is not a whole number. It is held as the name "parameter=text", and
/// written as the text.
Config::value_type textual(const std::string& parameter, const std::string& text);

/// The parameters, with their values as numbers or texts.
std::map<std::string, Value> values_of(const Config& config);
Config config_of(const std::map<std::string, Value>& values);

/// One point of the search: a way to solve a problem.
struct Candidate {
  std::string variant;
  Config config;

  bool operator==(const Candidate&) const = default;
};

/// "split_k=2,tile_m=128"
std::string to_text(const Config& config);

/// "tiled split_k=2,tile_m=128"
std::string to_text(const Candidate& candidate);

/// The reverse of `to_text`, for passing a candidate between ranks.
Candidate candidate_from_text(std::string text);

}  // namespace kerf
