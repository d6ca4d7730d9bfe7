#pragma once

#include <mutex>

#include "interfaces/c/boundary.hpp"
#include "kernels/self_tuning.hpp"

namespace kerf::c {

/// What kerf keeps for one of the caller's streams.
struct Lane {
  explicit Lane(Queue own) : queue(std::move(own)) {}

  Queue queue;
  /// Held while work is queued: a plan's launches and a library's handle take one thread at a time.
  std::mutex mutex;
  /// The plans behind the BLAS-style calls.
  std::shared_ptr<void> gemm_cache;
};

/// Starts Kokkos if nobody has.
std::shared_ptr<Lane> lane_of(void* stream);

inline SelfTuning tuning_from(double seconds, const char* save_to) {
  return {seconds, save_to != nullptr ? save_to : ""};
}

}  // namespace kerf::c

struct kerf_plan {
  virtual ~kerf_plan() = default;

  std::shared_ptr<kerf::c::Lane> lane;
  kerf::Choice choice;
};

namespace kerf::c {

/// `make` gets the lane's queue and returns a unique_ptr to a kind of plan.
template <class Make>
void create_plan(kerf_plan** plan, const std::shared_ptr<Lane>& lane, const Make& make) {
  given(plan, "plan") = nullptr;
  const std::scoped_lock lock(lane->mutex);
  *plan = make(lane->queue).release();
  (*plan)->lane = lane;
}

template <class Kind, class Work>
kerf_status with_plan(const kerf_plan* plan, const Work& work) {
  return guarded([&] {
    auto* own = dynamic_cast<Kind*>(const_cast<kerf_plan*>(&given(plan, "plan")));
    if (own == nullptr) throw InputError("the plan is of another family");
    const std::scoped_lock lock(plan->lane->mutex);
    work(*own);
  });
}

}  // namespace kerf::c
