#include "tuner/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/commands.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {

int merge(const Arguments& arguments) {
  const MergeOutcome outcome =
      merge_tables({arguments.files.begin(), arguments.files.end()},
                   {arguments.excluded.begin(), arguments.excluded.end()}, arguments.table);
  if (arguments.json) {
    fmt::print("{}\n", to_text(Json{{"entries", outcome.entries},
                                    {"excluded", outcome.excluded},
                                    {"missing_shards", outcome.missing_shards}},
                               2));
  } else {
    fmt::print("{} entries in {}; {} left out\n", outcome.entries, arguments.table,
               outcome.excluded);
  }
  if (!arguments.excluded.empty() && outcome.excluded == 0)
    fmt::print(stderr, "kerf: no entry comes from what --exclude names\n");
  if (outcome.missing_shards.empty()) return done;
  fmt::print(stderr, "kerf: missing or unfinished shards: {}\n",
             fmt::join(outcome.missing_shards, " "));
  return finding;
}

}  // namespace kerf::bench
