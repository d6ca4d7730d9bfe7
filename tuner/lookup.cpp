#include "tuner/lookup.hpp"

#include <algorithm>
#include <array>

namespace kerf {
namespace {

// Bounds the set-up that a plan spends on neighbours which turn out not to fit.
constexpr std::size_t most_neighbours = 8;

Answer consider(const Entry& entry, Match if_fresh, const Query& query) {
  const auto now = query.freshness(entry.winner.variant);
  // An algorithm id means nothing to another version of its library.
  if (!now || now->library != entry.freshness.library) return {Match::stale, &entry, false};
  return {*now == entry.freshness ? if_fresh : Match::stale, &entry, query.accept(entry.winner)};
}

std::vector<std::pair<double, const Entry*>> neighbours(const Table& table, const Query& query) {
  std::vector<std::pair<double, const Entry*>> near;
  for (const Entry& entry : table.entries()) {
    if (entry.device != query.device) continue;
    if (const auto distance = query.distance(entry.problem)) near.emplace_back(*distance, &entry);
  }
  std::sort(near.begin(), near.end());
  near.resize(std::min(near.size(), most_neighbours));
  return near;
}

}  // namespace

std::string_view to_text(Match match) {
  constexpr std::array<std::string_view, 4> names{"exact", "nearest", "stale", "default"};
  return names.at(static_cast<std::size_t>(match));
}

Answer lookup(const Table& table, const Query& query) {
  if (const Entry* entry = table.find(query.problem, query.device)) {
    const Answer answer = consider(*entry, Match::exact, query);
    return answer.accepted ? answer : Answer{Match::stale, entry, false};
  }
  for (const auto& [distance, entry] : neighbours(table, query)) {
    const Answer answer = consider(*entry, Match::nearest, query);
    if (answer.accepted || answer.match == Match::stale) return answer;
  }
  return {};
}

}  // namespace kerf
