#include "bench/calls/call.hpp"

#include <algorithm>

namespace kerf::bench {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = text.find_first_not_of(separators); start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string Attributes::take(const std::string& name, const std::optional<std::string>& if_absent) {
  if (const auto found = values_.extract(name)) return found.mapped();
  if (!if_absent) throw Unrepresentable("the line lacks " + name);
  return *if_absent;
}

void Attributes::refuse_rest(std::initializer_list<std::string_view> harmless) const {
  for (const auto& [name, value] : values_) {
    if (std::find(harmless.begin(), harmless.end(), name) == harmless.end())
      throw Unrepresentable("it sets " + name.substr(0, 80));
  }
}

}  // namespace kerf::bench
