#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "tuner/table.hpp"

namespace kerf {

enum class Match {
  exact,     ///< Tuned for this problem, on this device model, with this build.
  nearest,   ///< Tuned for a similar problem.
  stale,     ///< The entry was tuned with other code or libraries; tune it again.
  fallback,  ///< No entry applies. Written "default".
};

std::string_view to_text(Match match);

/// A question to a table, with what only the asker's family and build can know.
struct Query {
  ProblemKey problem;
  DeviceModel device;
  /// How unlike the stored problem is; nothing if it must not stand in.
  std::function<std::optional<double>(const ProblemKey&)> distance;
  /// The named variant of that entry as it is now; nothing if this build lacks it.
  std::function<std::optional<Freshness>(const std::string&, const Entry&)> freshness;
  /// Whether the candidate can run the problem. The last one accepted is the answer's.
  std::function<bool(const Candidate&)> accept;
};

struct Answer {
  Match match = Match::fallback;
  const Entry* entry = nullptr;
  const Candidate* accepted = nullptr;  ///< If none, the asker runs its default.
};

Answer lookup(const Table& table, const Query& query);

/// Without a device or a build, so nothing is stale and everything fits. `device` is a model's
/// name, and may be empty if the table has only one. Needs only problem and distance.
Answer lookup_as_stored(const Table& table, const std::string& device, Query query);

/// What won for like problems on any device, nearest first. Needs only device and distance.
std::vector<Candidate> hints_from(const Table& table, const Query& query);

}  // namespace kerf
