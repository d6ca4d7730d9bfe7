#pragma once

#include <gmock/gmock.h>

#include "tuner/error.hpp"

namespace kerf::test {

/// Matches a function that throws InputError with this in its message.
inline auto refuses(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

}  // namespace kerf::test
