#pragma once

#include "kernels/transpose/mpi/packing.hpp"
#include "kernels/transpose/mpi/ranks.hpp"

namespace kerf::transpose {

/// A workspace, and the ways to get packed messages from one rank's into another's.
class Courier {
 public:
  /// Collective. With `is_shared`, ranks of a node copy from each other's workspace, without MPI.
  Courier(std::shared_ptr<Ranks> ranks, std::vector<Packing> steps, bool is_shared);

  [[nodiscard]] const Packing& step(int number) const { return steps_.at(number); }
  [[nodiscard]] char* workspace() const { return workspace_; }

  /// A round is on its way while the next is packed, and is unpacked while later ones arrive.
  void send_in_pairs(int step, const void* from, void* to) const;

  /// For a step of one round, whose peers are all in `group`, rank r of it being `members[r]`.
  void send_all_to_all(int step, const void* from, void* to, MPI_Comm group,
                       const std::vector<int>& members) const;

 private:
  [[nodiscard]] bool needs_mpi(const Message& message) const;
  [[nodiscard]] char* seen_by_mpi() const {
    return staging_ ? static_cast<char*>(staging_.get()) : workspace_;
  }
  void pack(const Round& round, const void* from) const;
  void unpack(const Round& round, int step, void* to) const;

  std::shared_ptr<Ranks> ranks_;
  std::vector<Packing> steps_;
  Buffer own_;
  std::shared_ptr<const SharedArray> shared_;
  char* workspace_ = nullptr;
  std::shared_ptr<void> staging_;
  std::vector<std::vector<std::int64_t>> sources_;  ///< By step and peer: where it packs ours.
  std::shared_ptr<const MPI_Datatype> unit_;
};

}  // namespace kerf::transpose
