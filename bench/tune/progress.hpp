#pragma once

#include <string>
#include <vector>

#include "bench/commands.hpp"

namespace kerf::bench {

/// Reports on standard error: a line for each finished problem and, on a terminal, a status line
/// that is rewritten in place.
class Progress {
 public:
  /// `efforts` are the problems' expected shares of the time, in any unit.
  explicit Progress(std::vector<double> efforts);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `fraction` of the current problem is done.
  void update(const std::string& problem, double fraction);
  void finish_problem(const std::string& line);
  void note(const std::string& line);

 private:
  [[nodiscard]] std::string position(double fraction) const;
  void clear_status() const;

  std::vector<double> efforts_;
  double total_effort_;
  double finished_effort_ = 0;
  std::size_t finished_ = 0;
  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_update_;
};

}  // namespace kerf::bench
