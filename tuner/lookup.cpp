#include "tuner/lookup.hpp"

#include <algorithm>
#include <array>

namespace kerf {
namespace {

// Bounds the set-up that a plan spends on neighbours which turn out not to fit.
constexpr std::size_t most_neighbours = 8;

/// The winner, unless it was chosen for more calls and its set-up would not pay for these.
const Candidate& cheapest(const Entry& entry, double calls) {
  const Candidate* choice = &entry.winner;
  if (calls >= calls_of(entry.problem)) return *choice;
  double least_us = entry.setup_us + calls * entry.time_us;
  for (const VariantBest& other : entry.best_of_variant) {
    const double total_us = other.setup_us + calls * other.time_us;
    if (other.setup_us < entry.setup_us && total_us < least_us) {
      least_us = total_us;
      choice = &other.candidate;
    }
  }
  return *choice;
}

Answer consider(const Entry& entry, Match if_fresh, const Query& query) {
  const auto now = query.freshness(entry.winner.variant);
  // An algorithm id means nothing to another version of its library.
  if (!now || now->library != entry.freshness.library) return {Match::stale, &entry};
  const Candidate& candidate = cheapest(entry, calls_of(query.problem));
  return {*now == entry.freshness ? if_fresh : Match::stale, &entry,
          query.accept(candidate) ? &candidate : nullptr};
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
    return answer.accepted != nullptr ? answer : Answer{Match::stale, entry};
  }
  for (const auto& [distance, entry] : neighbours(table, query)) {
    const Answer answer = consider(*entry, Match::nearest, query);
    if (answer.accepted != nullptr || answer.match == Match::stale) return answer;
  }
  return {};
}

}  // namespace kerf
