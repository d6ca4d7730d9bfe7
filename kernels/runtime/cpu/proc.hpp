#pragma once

#include <fstream>
#include <optional>
#include <string>

namespace kerf {

/// The value of the first "name: value" line of a file under /proc.
inline std::optional<std::string> proc_field(const char* path, const std::string& name) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const auto value = line.find_first_not_of(" \t:", name.size());
    if (line.starts_with(name) && value != std::string::npos) return line.substr(value);
  }
  return std::nullopt;
}

}  // namespace kerf
