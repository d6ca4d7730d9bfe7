#pragma once

#include <mpi.h>

#include <functional>
#include <map>
#include <optional>

#include "kernels/runtime/queue.hpp"

namespace kerf::transpose {

/// Owns a communicator.
using Comm = std::shared_ptr<const MPI_Comm>;

Comm split(MPI_Comm whole, int colour);

/// Device memory of one rank, which the other ranks of its node can reach.
struct SharedArray {
  std::int64_t id = 0;         ///< The same on all ranks.
  std::vector<void*> of_rank;  ///< Null for the ranks of other nodes.
  Buffer table;                ///< The same, in device memory.
  void* data = nullptr;
};

/// The ranks that plans run on. Whatever is not const is collective, and so is destroying it.
class Ranks {
 public:
  /// Works on a copy of the communicator. With `most_per_node`, one host counts as several nodes.
  Ranks(MPI_Comm comm, Queue queue, int most_per_node = 0);

  [[nodiscard]] MPI_Comm comm() const { return *comm_; }
  [[nodiscard]] MPI_Comm node() const { return *node_; }
  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return static_cast<int>(places_on_node_.size()); }
  [[nodiscard]] int per_node() const { return per_node_; }
  [[nodiscard]] bool is_near(int other) const { return places_on_node_[other] != MPI_UNDEFINED; }

  /// For each rank, a number that stands for its device.
  std::vector<std::uint64_t> devices();

  /// The ranks of this node that use the same device, in order.
  std::vector<int> on_this_device();

  /// The first of the ranks' complaints, with its rank's number, on all of them.
  std::optional<std::string> first_complaint(const std::optional<std::string>& own);

  /// Does work that asks no other rank. If it throws on any, all throw Unsupported.
  void together(const std::function<void()>& work);

  void broadcast(std::string& text, int root = 0);

  /// Throws Unsupported if the ranks cannot share that much. Freeing it is collective too.
  std::shared_ptr<const SharedArray> share(std::int64_t bytes);

  /// Shared where that is possible.
  std::shared_ptr<void> allocate(std::int64_t bytes);

  /// The shared array that starts there, if any.
  [[nodiscard]] std::shared_ptr<const SharedArray> shared_at(const void* address) const;

  /// Whether messages pass through host memory, as they must unless MPI is GPU-aware.
  bool stages;
  std::shared_ptr<void> nccl;  ///< Made by the first plan that needs it.

 private:
  Queue queue_;
  Comm comm_, node_;
  int rank_ = 0, per_node_ = 0;
  std::vector<int> places_on_node_;
  std::map<const void*, std::weak_ptr<const SharedArray>> shared_;
  std::int64_t arrays_made_ = 0;
};

/// The addresses of the node's arrays by place on the node, and what keeps them valid. The CPU and
/// the GPUs each define it.
struct NodeMemory {
  std::vector<void*> addresses;
  std::shared_ptr<void> owner;
};
NodeMemory allocate_on_node(Ranks& ranks, std::int64_t bytes);

}  // namespace kerf::transpose
