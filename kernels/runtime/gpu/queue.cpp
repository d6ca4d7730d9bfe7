#include "kernels/runtime/queue.hpp"

#include "kernels/runtime/gpu/api.hpp"
#include "kernels/runtime/pinned.hpp"
#include "kernels/runtime/stopwatch.hpp"

namespace kerf {

using gpu::check;
using gpu::stream_of;

void Queue::activate() const {
  // Asking costs less than setting, but only setting gives a new thread its context.
  thread_local bool has_context = false;
  int current = 0;
  if (has_context && KERF_GPU(GetDevice)(&current) == KERF_GPU(Success) &&
      current == device().index)
    return;
  check(KERF_GPU(SetDevice)(device().index), "choosing the GPU");
  has_context = true;
}

void Queue::wait() const {
  check(KERF_GPU(StreamSynchronize)(stream_of(*this)), "running on the GPU");
  // A launch that the device refused leaves it healthy.
  check<Unsupported>(KERF_GPU(GetLastError)(), "launching");
}

void Queue::copy(void* to, const void* from, std::int64_t bytes) const {
  check(KERF_GPU(MemcpyAsync)(to, from, bytes, KERF_GPU(MemcpyDefault), stream_of(*this)),
        "copying");
}

void Queue::fill(void* to, unsigned char byte, std::int64_t bytes) const {
  check(KERF_GPU(MemsetAsync)(to, byte, bytes, stream_of(*this)), "filling");
}

std::int64_t Queue::available_memory() const {
  activate();
  std::size_t available = 0;
  std::size_t total = 0;
  check(KERF_GPU(MemGetInfo)(&available, &total), "asking for free memory");
  return static_cast<std::int64_t>(available);
}

void* Buffer::allocate(const Queue& queue, std::int64_t bytes) {
  queue.activate();
  void* memory = nullptr;
  check<Unsupported>(KERF_GPU(Malloc)(&memory, bytes),
                     ("allocating " + std::to_string(bytes) + " bytes").c_str());
  return memory;
}

void Buffer::release(void* memory) { static_cast<void>(KERF_GPU(Free)(memory)); }

std::shared_ptr<void> pinned_memory(std::int64_t bytes) {
  void* memory = nullptr;
#if defined(KERF_CUDA)
  check<Unsupported>(cudaMallocHost(&memory, bytes), "pinning host memory");
  return {memory, [](void* owned) { static_cast<void>(cudaFreeHost(owned)); }};
#else
  check<Unsupported>(hipHostMalloc(&memory, bytes), "pinning host memory");
  return {memory, [](void* owned) { static_cast<void>(hipHostFree(owned)); }};
#endif
}

struct Stopwatch::Marks {
  gpu::Stream stream = nullptr;
  KERF_GPU(Event_t) start = nullptr;
  KERF_GPU(Event_t) stop = nullptr;
};

Stopwatch::Stopwatch(const Queue& queue) : marks_(std::make_unique<Marks>()) {
  queue.activate();
  marks_->stream = stream_of(queue);
  check(KERF_GPU(EventCreate)(&marks_->start), "creating an event");
  check(KERF_GPU(EventCreate)(&marks_->stop), "creating an event");
}

Stopwatch::~Stopwatch() {
  static_cast<void>(KERF_GPU(EventDestroy)(marks_->start));
  static_cast<void>(KERF_GPU(EventDestroy)(marks_->stop));
}

void Stopwatch::start() { check(KERF_GPU(EventRecord)(marks_->start, marks_->stream), "timing"); }

void Stopwatch::stop() { check(KERF_GPU(EventRecord)(marks_->stop, marks_->stream), "timing"); }

bool Stopwatch::may_include_launch() const {
  const auto status = KERF_GPU(EventQuery)(marks_->start);
  if (status == KERF_GPU(ErrorNotReady)) {
    static_cast<void>(KERF_GPU(GetLastError)());
    return false;
  }
  check(status, "running on the GPU");
  return true;
}

double Stopwatch::microseconds() const {
  check(KERF_GPU(EventSynchronize)(marks_->stop), "running on the GPU");
  float milliseconds = 0;
  check(KERF_GPU(EventElapsedTime)(&milliseconds, marks_->start, marks_->stop), "timing");
  return milliseconds * 1e3;
}

}  // namespace kerf
