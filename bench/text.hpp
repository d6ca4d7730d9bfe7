#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/fields.hpp"

// Text for people.
namespace kerf::bench {

/// With control characters replaced, so that text from a file cannot drive a terminal.
std::string printable(std::string_view text);

std::string bytes_text(double bytes);
std::string time_text(double microseconds);

/// "1:05"
std::string clock_text(double seconds);

/// Prints rows in columns, the first row being the header. `alignment` has '<' or '>' for each.
void print_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace kerf::bench
