#pragma once

#include <stdexcept>

namespace kerf {

/// The user's arguments or files are at fault. The message names the place and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A candidate cannot run this problem on this device. The message says why.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device reported a fault. Nothing it computes in this process can be trusted afterwards.
struct DeviceFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace kerf
