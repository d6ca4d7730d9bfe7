#pragma once

#include <string>
#include <vector>

#include "tuner/candidate.hpp"
#include "tuner/statistics.hpp"

namespace kerf {

enum class Status {
  ok,
  unsupported,  ///< It declined the problem.
  wrong,        ///< It ran and failed the check.
  crashed,      ///< The process ended while it ran, twice.
};

struct Trial {
  Status status = Status::ok;
  Samples samples_us;
  std::string error;
  double setup_us = 0;
  std::int64_t extra_bytes = 0;  ///< The device memory that its plan holds.
};

/// Turns candidates into trials. This is all that the search knows of a problem.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Checks the candidate, then times it briefly. One sample is enough to rule out a candidate
  /// that is far slower than `best_us`.
  virtual Trial screen(const Candidate& candidate, double best_us) = 0;

  /// Checks the candidates, then times those that pass in turn, `rounds` times over.
  virtual std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) = 0;
};

}  // namespace kerf
