#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace kerf {

struct MergeOutcome {
  std::size_t entries = 0, excluded = 0;
  std::vector<std::string> missing_shards;
};

/// Writes the union of the tables, and of what `output` holds already, whatever their order and
/// however often one is named. Entries measured on an `excluded` host or device UUID are left out.
///
/// Of several measurements of one problem on one device model, those made like the newest (same
/// toolchain and cache mode) compete, and the median wins: the minimum would be the luckiest.
MergeOutcome merge_tables(std::vector<std::filesystem::path> inputs,
                          const std::set<std::string>& excluded,
                          const std::filesystem::path& output);

}  // namespace kerf
