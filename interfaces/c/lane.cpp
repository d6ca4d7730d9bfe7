#include "interfaces/c/lane.hpp"

#include <utility>

#include "kernels/runtime/session.hpp"

namespace kerf::c {
namespace {

struct Holdings {
  std::mutex mutex;
  bool is_started = false, has_ended = false;
  std::map<StreamIdentity, std::shared_ptr<Lane>> lanes;
  std::map<void*, Buffer> arrays;
};

/// Never destroyed: at exit the caller's streams, and perhaps the device, are gone.
Holdings& holdings() {
  static auto* const all = new Holdings;
  return *all;
}

}  // namespace

std::shared_ptr<Lane> lane_of(void* stream) {
  Holdings& all = holdings();
  const std::scoped_lock lock(all.mutex);
  if (all.has_ended) throw InputError("Kokkos has been finalized");
  if (!all.is_started) {
    start_kokkos_for_good();
    all.is_started = true;
    at_finalize([&all] {
      all.has_ended = true;
      all.lanes.clear();
      all.arrays.clear();
    });
  }
  std::shared_ptr<Lane>& lane = all.lanes[identity_of_stream(stream)];
  if (!lane) lane = std::make_shared<Lane>(queue_on(stream));
  return lane;
}

}  // namespace kerf::c

using namespace kerf;
using namespace kerf::c;

kerf_status kerf_release_stream(void* stream) {
  return guarded([&] {
    const std::scoped_lock lock(holdings().mutex);
    holdings().lanes.erase(identity_of_stream(stream));
  });
}

kerf_status kerf_plan_choice(const kerf_plan* plan, kerf_choice* choice) {
  return guarded([&] { describe(given(plan, "plan").choice, choice); });
}

void kerf_plan_destroy(kerf_plan* plan) { delete plan; }

kerf_status kerf_allocate(int64_t bytes, void** array) {
  return guarded([&] {
    given(array, "array") = nullptr;
    if (bytes < 0) throw InputError("a negative size");
    const Buffer buffer(lane_of(nullptr)->queue, std::max<std::int64_t>(bytes, 1));
    const std::scoped_lock lock(holdings().mutex);
    holdings().arrays[*array = buffer.data()] = buffer;
  });
}

kerf_status kerf_free(void* array) {
  return guarded([&] {
    const std::scoped_lock lock(holdings().mutex);
    if (array != nullptr && holdings().arrays.erase(array) == 0)
      throw InputError("not from kerf_allocate");
  });
}

kerf_status kerf_copy(void* stream, void* to, const void* from, int64_t bytes) {
  return guarded([&] {
    if (bytes < 0 || (bytes > 0 && (to == nullptr || from == nullptr)))
      throw InputError("a negative size, or a NULL array");
    const auto lane = lane_of(stream);
    const std::scoped_lock lock(lane->mutex);
    if (bytes > 0) lane->queue.copy(to, from, bytes);
    lane->queue.wait();
  });
}
