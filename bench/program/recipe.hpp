#pragma once

#include <filesystem>
#include <optional>

#include "kernels/task.hpp"

namespace kerf::bench {

/// A program and its arguments, in which {name} stands for a value.
using Command = std::vector<std::string>;

/// Where a run's time is read.
struct TimeSource {
  std::string pattern;  ///< Its group is the number. Empty for the run's wall time.
  std::string file;     ///< Empty for what the run prints.
  double unit_us = 0;
};

/// How to tune an outside program, as its JSON file says.
struct Recipe {
  std::filesystem::path folder;  ///< The file's, where the commands run.
  std::string name;
  std::map<std::string, Value> problem;
  Space space;
  std::optional<Config> usual;
  Command build, run, check;
  std::map<std::string, std::string> environment;
  TimeSource time;
  double timeout_seconds = 600;
  std::string digest;  ///< Of what a trial depends on: the commands and their sources.
  std::string space_digest;
};

/// The text with each {name} that `values` knows replaced.
std::string filled(const std::string& text, const std::map<std::string, Value>& values);

std::unique_ptr<Testbed> program_testbed(std::shared_ptr<const Recipe> recipe);

/// "command"
Family program_family();

}  // namespace kerf::bench
