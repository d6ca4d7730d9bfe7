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
  /// The named variant as it is now; nothing if this build lacks it.
  std::function<std::optional<Freshness>(const std::string&)> freshness;
  /// Whether the candidate can run the problem. The last one accepted is the answer's.
  std::function<bool(const Candidate&)> accept;
};

struct Answer {
  Match match = Match::fallback;
  const Entry* entry = nullptr;
  const Candidate* accepted = nullptr;  ///< If none, the asker runs its default.
};

Answer lookup(const Table& table, const Query& query);

}  // namespace kerf
