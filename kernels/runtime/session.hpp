#pragma once

#include <functional>
#include <string>
#include <thread>
#include <tuple>

#include "kernels/runtime/queue.hpp"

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

/// For callers that know nothing of Kokkos: starts it on the current device, unless it is running.
/// It is never finalized, since that would wait on streams that the caller has destroyed.
void start_kokkos_for_good();

/// On a caller's own stream. Kokkos must be running.
Queue queue_on(void* stream);

/// A default stream's handle means another stream on each device, and perhaps in each thread.
using StreamIdentity = std::tuple<void*, int, std::thread::id>;
StreamIdentity identity_of_stream(void* stream);

/// Calls `release` when Kokkos ends, while the device still exists.
void at_finalize(const std::function<void()>& release);

std::string kokkos_version();

/// The compiler of the kernels, and the architecture that it built them for.
std::string kernel_compiler();

}  // namespace kerf
