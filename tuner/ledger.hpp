#pragma once

#include <map>

#include "tuner/files.hpp"
#include "tuner/table.hpp"

namespace kerf {

/// What a run set out to tune.
struct Assignment {
  std::string run;
  std::string shard;  ///< "1/4"
  DeviceModel device;
  std::vector<ProblemKey> problems;
};

/// The results of a table, as append-only files beside its journals. Every process writes its
/// winners here first, and the table is made from them. So processes that share a table need no
/// lock: one that overwrites another's entries finds them here, and writes again.
class Ledger {
 public:
  explicit Ledger(std::filesystem::path table);

  static std::filesystem::path folder_of(const std::filesystem::path& table) {
    return table.string() + ".journal";
  }

  void add(const Entry& entry);
  void add(const Assignment& assignment);
  void add_finished_shard(const std::string& shard);

  /// Brings the table up to date, creating it if need be, and returns it.
  Table publish();

  /// The table as `publish` would leave it. Writes nothing.
  Table view();

  /// Oldest first.
  const std::vector<Assignment>& assignments();

 private:
  void append(const std::string& line);
  /// Whether any process has added anything since the last call.
  bool read_on();
  [[nodiscard]] TableUpdate missing_from(const Table& table) const;
  [[nodiscard]] Table stored() const;

  std::filesystem::path table_;
  std::unique_ptr<AppendedFile> own_;
  std::map<std::filesystem::path, LineReader> readers_;
  Table results_;
  std::vector<Assignment> assignments_;
};

}  // namespace kerf
