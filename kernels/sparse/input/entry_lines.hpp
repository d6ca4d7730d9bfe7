#pragma once

#include <string_view>

#include "kernels/sparse/input/triplets.hpp"

// The lines of a Matrix Market file below its header.
namespace kerf::sparse {

struct Header : Assembly {
  bool is_array = false;
  std::int64_t entries = 0;
};

struct EntryLines {
  Triplets triplets;  ///< An array's entries have no places yet.
  std::int64_t entries = 0;
  std::int64_t lines = 0;  ///< With a fault, those before it.
  std::string fault;
  bool has_upper = false, has_lower = false;
};

/// Parses whole lines, up to the first fault. An entry past the first `most` is one.
EntryLines parse_entries(std::string_view text, const Header& header, std::int64_t most);

}  // namespace kerf::sparse
