#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::bench {

struct Row {
  std::vector<std::string> cells;
  std::size_t line = 1;  ///< Where the row starts.
};

/// Calls `take` with each row that is not blank, until it returns false. Returns the line of a
/// row whose quotation is never closed, or 0. With a space as the separator, runs count as one.
std::size_t for_each_row(std::string_view text, char separator,
                         const std::function<bool(const Row&)>& take);

/// Without its line end. A cell that a spreadsheet would take for a formula gets a leading quote.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace kerf::bench
