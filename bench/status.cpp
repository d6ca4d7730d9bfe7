#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/journal.hpp"
#include "tuner/json.hpp"
#include "tuner/ledger.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

/// The named tables, or else those that are being tuned in this folder.
std::vector<fs::path> tables_in(const Arguments& arguments) {
  std::vector<fs::path> tables(arguments.files.begin(), arguments.files.end());
  if (!tables.empty()) return tables;
  for (const fs::path& folder : files_oldest_first(".", ".journal"))
    tables.push_back(folder.stem());
  if (tables.empty()) throw InputError("no table is being tuned in this folder; name one");
  return tables;
}

Json status_of(const fs::path& path) {
  if (!exists(path) && !exists(Ledger::folder_of(path)))
    throw InputError(path.string() + ": no such table");
  Ledger ledger(path);
  const Table table = ledger.view();
  std::map<std::pair<std::string, std::string>, std::map<std::string, bool>> progress;
  for (const Assignment& assignment : ledger.assignments()) {
    auto& problems = progress[{assignment.device.name, assignment.shard}];
    for (const ProblemKey& problem : assignment.problems) {
      const Entry* entry = table.find(problem, assignment.device);
      problems[identity_of(problem, assignment.device)] =
          entry != nullptr && noted(*entry, "unfinished").empty();
    }
  }
  const std::vector<RecordedTrial> trials = trials_of(path);
  Json status{{"table", path.string()},
              {"entries", table.entries().size()},
              {"trials", trials.size()},
              {"shards", Json::array()},
              {"failures", Json::array()}};
  for (const auto& [place, problems] : progress) {
    const auto tuned =
        std::count_if(problems.begin(), problems.end(), [](const auto& one) { return one.second; });
    status["shards"].push_back({{"device", place.first},
                                {"shard", place.second},
                                {"tuned", tuned},
                                {"problems", problems.size()}});
  }
  for (const RecordedTrial& failure : trials) {
    if (!failure.trial.has_failed()) continue;
    status["failures"].push_back(as_json(failure.candidate));
    status["failures"].back().update(
        {{"problem", as_json(failure.context->problem)}, {"cause", failure.trial.error}});
  }
  return status;
}

void print(const Json& status) {
  const auto text = [](const Json& json) {
    return printable(json.is_string() ? json.get<std::string>() : to_text(json));
  };
  fmt::print("{}: {} entries, {} trials, {} failed\n", text(status["table"]),
             text(status["entries"]), text(status["trials"]), status["failures"].size());
  for (const Json& shard : status["shards"]) {
    fmt::print("  shard {} on {}: {} of {} tuned\n", text(shard["shard"]), text(shard["device"]),
               text(shard["tuned"]), text(shard["problems"]));
  }
  for (const Json& failure : status["failures"]) {
    fmt::print("  failed: {} on {}: {}\n", printable(to_text(candidate_from_json(failure))),
               text(failure["problem"]), text(failure["cause"]));
  }
}

}  // namespace

int status(const Arguments& arguments) {
  Json tables = Json::array();
  for (const fs::path& path : tables_in(arguments)) tables.push_back(status_of(path));
  if (arguments.json) {
    print_json({{"tables", tables}});
  } else {
    for (const Json& table : tables) print(table);
  }
  return done;
}

}  // namespace kerf::bench
