#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "tuner/evaluator.hpp"
#include "tuner/files.hpp"
#include "tuner/identity.hpp"

namespace kerf {

/// Everything that a recorded trial depends on besides its candidate.
struct TrialContext {
  ProblemKey problem;
  DeviceModel device;
  std::string device_instance;  ///< Timings of two devices of one model are never mixed.
  std::string cache;
  std::map<std::string, Freshness> variants;
};

/// The trials of a table: a folder of append-only JSON-lines files, one for each process.
class Journal {
 public:
  /// With `resume`, reads what earlier processes recorded in the folder.
  Journal(std::filesystem::path folder, bool resume);

  /// An evaluator that screens through `inner` only what the journal does not hold, and
  /// records it. Use one at a time: a file's trials belong to the context line before them.
  std::unique_ptr<Evaluator> replaying(Evaluator& inner, const TrialContext& context);

 private:
  class Replay;

  struct History {
    int unfinished = 0;
    std::optional<Trial> trial;
  };

  void read(const std::filesystem::path& path);
  void append(const std::string& line);

  std::filesystem::path folder_;
  std::map<std::string, History> histories_;
  std::unique_ptr<NewFile> file_;
};

}  // namespace kerf
