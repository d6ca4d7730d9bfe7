#include "tuner/lookup.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "tuner/error.hpp"
#include "tuner/neighbour.hpp"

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

/// For a winner that this build has dropped: the next of kerf's own that beat the baseline.
const Candidate* runner_up(const Entry& entry, double distance, const Query& query) {
  for (const auto& [candidate, time_us, setup_us] : entry.best_of_variant) {
    const auto now = query.freshness(candidate.variant, entry);
    if (now && now->library.empty() &&
        time_us + setup_us / calls_of(query.problem) < entry.baseline_us.value_or(0) &&
        is_lead_enough(entry, candidate, time_us, query.problem, distance) &&
        query.accept(candidate))
      return &candidate;
  }
  return nullptr;
}

Answer consider(const Entry& entry, Match if_fresh, double distance, const Query& query) {
  const auto now = query.freshness ? query.freshness(entry.winner.variant, entry) : entry.freshness;
  // An algorithm id means nothing to another version of its library.
  if (!now || now->library != entry.freshness.library) return {Match::stale, &entry};
  const Match match = *now == entry.freshness ? if_fresh : Match::stale;
  const Candidate& candidate = cheapest(entry, calls_of(query.problem));
  if (query.accept(candidate)) return {match, &entry, &candidate};
  return {match, &entry, match == Match::stale ? runner_up(entry, distance, query) : nullptr};
}

/// With `abroad`, entries of other devices count too, as that much further away.
std::vector<std::pair<double, const Entry*>> neighbours(std::span<const Entry> entries,
                                                        const Query& query,
                                                        std::optional<double> abroad = {}) {
  std::vector<std::pair<double, const Entry*>> near;
  for (const Entry& entry : entries) {
    const bool is_here = entry.device == query.device;
    if (!entry.imported.empty() || (!is_here && !abroad)) continue;
    if (const auto distance = query.distance(entry.problem))
      near.emplace_back(*distance + (is_here ? 0 : *abroad), &entry);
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
  const Entry* entry = table.find(query.problem, query.device);
  if (entry != nullptr && entry->imported.empty()) {
    const Answer answer = consider(*entry, Match::exact, 0, query);
    return answer.accepted != nullptr ? answer : Answer{Match::stale, entry};
  }
  for (const auto& [distance, neighbour] : neighbours(table.entries(), query)) {
    if (!is_lead_enough(*neighbour, neighbour->winner, neighbour->time_us, query.problem, distance))
      return {Match::nearest, neighbour};
    const Answer answer = consider(*neighbour, Match::nearest, distance, query);
    if (answer.accepted != nullptr || answer.match == Match::stale) return answer;
  }
  return {};
}

Answer lookup_as_stored(const Table& table, const std::string& device, Query query) {
  for (const Entry& entry : table.entries()) {
    if (!device.empty() && entry.device.name != device) continue;
    if (!query.device.name.empty() && entry.device.name != query.device.name)
      throw InputError("the table has several devices; name one, such as " + entry.device.name);
    query.device = entry.device;
  }
  query.freshness = nullptr;
  query.accept = [](const Candidate&) { return true; };
  return lookup(table, query);
}

std::vector<Candidate> hints_from(const Table& table, const Query& query) {
  // Every problem of a run asks, so a whole large table would take quadratic time.
  constexpr std::size_t most_read = 2000;
  const std::span<const Entry> all = table.entries();
  std::vector<Candidate> hints;
  for (const auto& near : neighbours(all.last(std::min(all.size(), most_read)), query, 0.5)) {
    hints.push_back(near.second->winner);
    for (const VariantBest& best : near.second->best_of_variant) hints.push_back(best.candidate);
  }
  return hints;
}

}  // namespace kerf
