#pragma once

#include <functional>
#include <string>

namespace kerf {

/// Runs Kokkos for as long as it lives, on a device that this build is meant for.
/// Throws InputError if there is none.
class Session {
 public:
  /// Unless a launcher or the user chooses a GPU, it takes that one, counting round.
  explicit Session(int preferred_device = 0);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();
};

/// Calls `release` when Kokkos ends, while the device still exists.
void at_finalize(const std::function<void()>& release);

std::string kokkos_version();

/// The compiler of the kernels, and the architecture that it built them for.
std::string kernel_compiler();

}  // namespace kerf
