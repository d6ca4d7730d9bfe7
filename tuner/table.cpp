#include "tuner/table.hpp"

namespace kerf {

std::string date_of(const Entry& entry) {
  const auto found = entry.provenance.find("date");
  return found == entry.provenance.end() ? "" : to_text(found->second);
}

std::string identity_of(const ProblemKey& problem, const DeviceModel& device) {
  std::string identity = device.name + '\n' + std::to_string(device.compute_units);
  for (const auto& [key, value] : identifying(problem))
    identity += '\n' + key + '=' + to_text(value);
  return identity;
}

void Table::put(Entry entry) {
  const auto [slot, is_new] =
      positions_.emplace(identity_of(entry.problem, entry.device), entries_.size());
  if (is_new) entries_.emplace_back();
  entries_[slot->second] = std::move(entry);
}

std::optional<std::size_t> Table::position(const ProblemKey& problem,
                                           const DeviceModel& device) const {
  const auto slot = positions_.find(identity_of(problem, device));
  if (slot == positions_.end()) return std::nullopt;
  return slot->second;
}

const Entry* Table::find(const ProblemKey& problem, const DeviceModel& device) const {
  const auto index = position(problem, device);
  return index ? &entries_[*index] : nullptr;
}

}  // namespace kerf
