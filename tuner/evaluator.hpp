#pragma once

#include <stdexcept>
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
  unbuilt,      ///< An outside program did not build.
  failed,       ///< An outside program ended badly.
  timed_out,    ///< An outside program ran past its limit.
};

struct Trial {
  Status status = Status::ok;
  Samples samples_us;
  std::string error;
  double setup_us = 0;
  std::int64_t extra_bytes = 0;  ///< The device memory that its plan holds.

  [[nodiscard]] bool has_failed() const {
    return status != Status::ok && status != Status::unsupported;
  }
};

/// Ends one trial, and nothing else.
struct TrialFailure : std::runtime_error {
  TrialFailure(Status how, const std::string& cause) : std::runtime_error(cause), status(how) {}
  Status status;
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
