#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace kerf {

/// A variant's parameters, by name.
using Config = std::map<std::string, std::int64_t>;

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
