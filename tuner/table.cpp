#include "tuner/table.hpp"

#include <cmath>

namespace kerf {

std::string noted(const Provenance& facts, const std::string& name) {
  const auto found = facts.find(name);
  return found == facts.end() ? "" : to_text(found->second);
}

std::string noted(const Entry& entry, const std::string& name) {
  return noted(entry.provenance, name);
}

double noted_number(const Provenance& facts, const std::string& name) {
  const double number = std::strtod(noted(facts, name).c_str(), nullptr);
  return std::isfinite(number) ? number : 0;
}

double noted_number(const Entry& entry, const std::string& name) {
  return noted_number(entry.provenance, name);
}

std::string date_of(const Entry& entry) { return noted(entry, "date"); }

std::string identity_of(const ProblemKey& problem, const DeviceModel& device) {
  std::string identity = device.name + '\n' + std::to_string(device.compute_units);
  for (const auto& [key, value] : problem) {
    if (identifies(key, problem))
      identity.append("\n").append(key).append("=").append(to_text(value));
  }
  return identity;
}

std::size_t Table::put(Entry entry) {
  const auto [slot, is_new] =
      positions_.emplace(identity_of(entry.problem, entry.device), entries_.size());
  if (is_new) entries_.emplace_back();
  entries_[slot->second] = std::move(entry);
  return slot->second;
}

const Entry* Table::find(const ProblemKey& problem, const DeviceModel& device) const {
  const auto slot = positions_.find(identity_of(problem, device));
  return slot == positions_.end() ? nullptr : &entries_[slot->second];
}

}  // namespace kerf
