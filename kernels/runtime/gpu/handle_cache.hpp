#pragma once

#include <cstdlib>
#include <map>
#include <mutex>

#include "kernels/runtime/session.hpp"

namespace kerf::gpu {

/// Vendor handles by key. They are destroyed when Kokkos ends: at exit the device is gone.
template <class Key, class Handle>
class HandleCache {
 public:
  template <class Create, class Destroy>
  Handle get(const Key& key, const Create& create, Destroy destroy) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = handles_.find(key); found != handles_.end()) return found->second;
    const Handle handle = create();
    // If Kokkos is finalized at exit, a library that was loaded after its start has already ended.
    static bool is_exiting = false;
    std::atexit([] { is_exiting = true; });
    at_finalize([handle, destroy] {
      if (!is_exiting) static_cast<void>(destroy(handle));
    });
    return handles_[key] = handle;
  }

 private:
  std::mutex mutex_;
  std::map<Key, Handle> handles_;
};

}  // namespace kerf::gpu
