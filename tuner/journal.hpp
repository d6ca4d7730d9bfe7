#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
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

/// Why a process ended during a trial.
struct Death {
  std::string cause;
  /// If not, something else may have killed it, and the candidate gets a second chance.
  bool is_certain = false;
};

struct RecordedTrial {
  std::shared_ptr<const TrialContext> context;  ///< Without its variants.
  Candidate candidate;
  Trial trial;
  std::size_t number;  ///< In the order of the journal.
};

/// The trials of a table: a folder of append-only JSON-lines files, one for each process.
class Journal {
 public:
  /// Reads the folder's files whose names start with `prefix`. If `is_watched`, a supervisor
  /// records this process's death, so a trial that merely stops was pre-empted and is not blamed.
  explicit Journal(const std::filesystem::path& own_file, const std::string& prefix = "",
                   bool is_watched = false);

  /// An evaluator that screens through `inner` only what the journal does not hold, and
  /// records it. Use one at a time: a file's trials belong to the context line before them.
  std::unique_ptr<Evaluator> replaying(Evaluator& inner, const TrialContext& context);

  /// From any thread, just before ending the process.
  void record(const Death& death);

  /// For the supervisor, once the file's writer is dead. False if it died outside any trial.
  static bool record_in(const std::filesystem::path& file, const Death& death);

  /// Withdraws the verdicts of a context, for which the device was to blame.
  void pardon(const TrialContext& context);

  /// Those that the folder held, oldest first.
  [[nodiscard]] std::vector<RecordedTrial> trials() const;

 private:
  class Replay;
  class Reader;

  struct History {
    int deaths = 0;
    std::optional<RecordedTrial> record;
  };
  /// By the variant's freshness and the candidate.
  using Histories = std::map<std::string, History>;

  void append(const std::string& line);

  std::filesystem::path path_;
  bool is_watched_;
  std::map<std::string, Histories> by_context_;
  std::size_t concluded_ = 0;
  std::mutex writing_;
  std::unique_ptr<AppendedFile> file_;
};

/// None if the table has no journal.
std::vector<RecordedTrial> trials_of(const std::filesystem::path& table);

}  // namespace kerf
