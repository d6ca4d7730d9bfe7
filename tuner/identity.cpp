#include "tuner/identity.hpp"

#include <fmt/format.h>

namespace kerf {

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

}  // namespace kerf
