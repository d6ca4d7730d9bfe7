#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/runtime/device.hpp"

namespace kerf {

/// A Kokkos execution space instance and its device, for code that is compiled without Kokkos.
/// Work is done in the order in which it was queued.
class Queue {
 public:
  struct Space;  ///< Defined in execution_space.hpp.

  /// The default instance. Kokkos must be running.
  Queue();
  explicit Queue(const Space& space);
  /// Without Kokkos or a running device: enough to ask a variant's space, but it takes no work.
  explicit Queue(const Device& described) : device_(std::make_shared<Device>(described)) {}

  [[nodiscard]] bool takes_work() const { return space_ != nullptr; }
  [[nodiscard]] const Space& space() const { return *space_; }
  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] void* stream() const { return stream_; }

  /// The same queue, with spaces and kernels told that it has this device.
  [[nodiscard]] Queue described_as(const Device& device) const;

  /// Makes its device the calling thread's current one, which vendor libraries assume.
  void activate() const;

  /// Throws DeviceFault if queued work faulted.
  void wait() const;

  /// Either side may be host or device memory.
  void copy(void* to, const void* from, std::int64_t bytes) const;
  void fill(void* to, unsigned char byte, std::int64_t bytes) const;

  [[nodiscard]] std::int64_t available_memory() const;

 private:
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Device> device_;
  void* stream_ = nullptr;
};

/// Thrown at a question that only a queue which takes work can answer.
struct NeedsDevice {};

/// Device memory, aligned to 256 bytes and shared by its copies. Freeing waits for the device.
class Buffer {
 public:
  Buffer() = default;

  /// Throws Unsupported if the device has not that much.
  Buffer(const Queue& queue, std::int64_t bytes);

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.get());
  }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

  /// What all the Buffers of this process hold.
  static std::int64_t bytes_in_use();

 private:
  static void* allocate(const Queue& queue, std::int64_t bytes);
  static void release(void* memory);

  std::shared_ptr<void> memory_;
  std::int64_t bytes_ = 0;
};

/// Waits for the device.
template <class Item>
Buffer copy_to_device(const std::vector<Item>& items, const Queue& queue) {
  Buffer buffer(queue, std::ssize(items) * std::int64_t{sizeof(Item)});
  if (!items.empty()) queue.copy(buffer.data(), items.data(), buffer.bytes());
  queue.wait();
  return buffer;
}

}  // namespace kerf
