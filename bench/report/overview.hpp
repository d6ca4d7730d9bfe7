#pragma once

#include <array>
#include <deque>
#include <filesystem>

#include "tuner/table.hpp"

// All that a report says, before any drawing.
namespace kerf::bench {

struct DeviceResults {
  std::string name;
  bool is_imported = false;
  std::map<std::size_t, const Entry*> entries;  ///< By the problem's number.
};

struct ProblemFacts {
  std::string family, label;
  double calls = 1;
};

/// The weighted time of the problems that several devices all have.
struct Race {
  std::string title;
  std::size_t problems = 0;
  std::set<std::string> caches;
  bool has_shared_gpus = false;
  struct Runner {
    const DeviceResults* device;
    double time_us = 0;
    std::optional<double> plain_us = 0, energy_uj = 0;
  };
  std::vector<Runner> runners;  ///< Measured devices first, each kind fastest first.
};

/// One family on one device. Means are geometric.
struct Breakdown {
  std::string family;
  const DeviceResults* device;
  std::size_t problems = 0;
  /// Over the plain call: of the tuned vendor library, the best portable kernel and the winner,
  /// each with the number of problems that had one.
  std::array<std::pair<double, std::size_t>, 3> speedups;
  std::optional<double> share_of_ceiling;
  std::map<std::string, std::size_t> wins;
};

struct Mishap {
  std::string device, problem, what;
};

struct Overview {
  /// Throws InputError.
  explicit Overview(const std::vector<std::string>& table_files);
  Overview(const Overview&) = delete;
  Overview& operator=(const Overview&) = delete;

  std::deque<Table> tables;
  std::vector<ProblemFacts> problems;
  std::deque<DeviceResults> devices;
  std::vector<Race> races;
  std::vector<Breakdown> breakdowns;
  std::vector<Mishap> failures, missing;
};

/// One offline page.
std::string page_of(const Overview& overview);

}  // namespace kerf::bench
