#pragma once

#include <filesystem>

#include "bench/workload.hpp"

namespace kerf::bench {

/// Calls `take` with each line that is not blank, and its number.
void for_each_line(std::string_view text,
                   const std::function<void(std::string_view, std::size_t)>& take);

/// The calls in a vendor library's log, or in a list of inline problems, with repeats counted as
/// `calls`. Nothing if the file is neither. Throws InputError.
std::optional<std::vector<Record>> read_call_log(const std::filesystem::path& path,
                                                 Omissions& omissions);

}  // namespace kerf::bench
