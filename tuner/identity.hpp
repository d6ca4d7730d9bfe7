#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace kerf {

using Value = std::variant<bool, std::int64_t, std::string>;

/// A problem as tables store it: `family` and the family's inline keys. Keys at their default
/// are left out, so that a key added later does not change the identity of stored problems.
using ProblemKey = std::map<std::string, Value>;

/// False for keys that only tell where the problem came from: its file, and a matrix's tiling.
bool identifies(const std::string& key, const ProblemKey& problem);
ProblemKey identifying(const ProblemKey& problem);

/// Nothing if the key is missing or holds anything else.
std::optional<std::int64_t> integer_in(const ProblemKey& problem, const std::string& key);

/// The number of calls that the problem's winner is chosen for; infinity if it names none.
double calls_of(const ProblemKey& problem);

/// Entries serve only devices of the same model.
struct DeviceModel {
  std::string name;
  int compute_units = 0;

  bool operator==(const DeviceModel&) const = default;
};

/// What a variant's timings depend on. An entry is stale once any of it changes.
struct Freshness {
  std::string source;
  std::string compiler;
  std::string kokkos;
  std::string library;  ///< Empty for kerf's own kernels.

  bool operator==(const Freshness&) const = default;
};

/// Where and when something was measured. Reported, never compared.
using Provenance = std::map<std::string, Value>;

std::string to_text(const Value& value);

}  // namespace kerf
