// The parts of Queue and Session that need Kokkos's headers.

#include <algorithm>
#include <iostream>

#include "kerf/config.hpp"
#include "kernels/runtime/execution_space.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/error.hpp"

#if !defined(KERF_CPU)
#include "kernels/runtime/gpu/api.hpp"
#endif

namespace kerf {
namespace {

const std::vector<Device>& devices() {
  static const std::vector<Device> described = visible_devices();
  return described;
}

}  // namespace

Queue::Queue() : Queue(Space{}) {}

Queue::Queue(const Space& space) : space_(std::make_shared<Space>(space)) {
#if defined(KERF_CUDA)
  stream_ = space.instance.cuda_stream();
  const Device& device = devices().at(space.instance.cuda_device());
#elif defined(KERF_HIP)
  stream_ = space.instance.hip_stream();
  const Device& device = devices().at(space.instance.hip_device());
#else
  Device device = devices().front();
  // Static in Kokkos 3.4, a member since 4.0.
  device.model.compute_units = space.instance.concurrency();  // NOLINT(readability-static-*)
#endif
  device_ = std::make_shared<Device>(device);
}

Queue Queue::described_as(const Device& device) const {
  Queue described = *this;
  described.device_ = std::make_shared<Device>(device);
  return described;
}

Session::Session(int preferred_device) {
  // Kokkos aborts on a missing or unfit device, so look before starting it.
  const auto is_fit = [](const Device& device) { return architecture_mismatch(device).empty(); };
  if (std::none_of(devices().begin(), devices().end(), is_fit)) {
    throw InputError(architecture_mismatch(devices().front()));
  }
  // Kokkos itself goes by a launcher's local rank.
  if (preferred_device > 0 && devices().size() > 1 &&
      std::getenv("KOKKOS_MAP_DEVICE_ID_BY") == nullptr &&
      std::getenv("SLURM_STEP_NUM_TASKS") == nullptr) {
    setenv("KOKKOS_DEVICE_ID", std::to_string(preferred_device % devices().size()).c_str(), 0);
  }
  Kokkos::initialize();
  const std::string mismatch = architecture_mismatch(Queue().device());
  if (!mismatch.empty()) {
    Kokkos::finalize();
    throw InputError(mismatch);
  }
}

Session::~Session() { Kokkos::finalize(); }

void start_kokkos_for_good() {
  if (Kokkos::is_initialized()) return;
  const int index = std::get<int>(identity_of_stream(nullptr));
  if (const std::string why = architecture_mismatch(devices().at(index)); !why.empty())
    throw InputError(why);
#if defined(KERF_CPU)
  Kokkos::initialize();
#else
  // Its statics are destroyed between these two, and would complain that it was not finalized.
  std::atexit([] { std::cerr.clear(); });
  Kokkos::initialize(Kokkos::InitializationSettings().set_device_id(index));
  std::atexit([] { std::cerr.setstate(std::ios::failbit); });
#endif
}

Queue queue_on([[maybe_unused]] void* stream) {
#if defined(KERF_CPU)
  return {};
#else
  // A new thread has no context until then, and Kokkos asks the stream for its own.
  const int index = std::get<int>(identity_of_stream(stream));
  gpu::check(KERF_GPU(SetDevice)(index), "choosing the GPU");
  return Queue({ExecutionSpace(static_cast<gpu::Stream>(stream))});
#endif
}

StreamIdentity identity_of_stream([[maybe_unused]] void* stream) {
#if defined(KERF_CPU)
  return {};
#else
  int index = 0;
  gpu::check(KERF_GPU(GetDevice)(&index), "asking for the current GPU");
  return {stream, index,
          stream == KERF_GPU(StreamPerThread) ? std::this_thread::get_id() : std::thread::id()};
#endif
}

void at_finalize(const std::function<void()>& release) { Kokkos::push_finalize_hook(release); }

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

std::string kernel_compiler() { return KERF_COMPILER " for " KERF_ARCHITECTURE; }

}  // namespace kerf
