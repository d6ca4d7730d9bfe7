#pragma once

#include "kernels/portable/group.hpp"
#include "kernels/sparse/variant.hpp"

// A matrix as strips: runs of whole rows whose sums fit a team's scratch, with their entries in
// the order of the columns. Each row has a slot for its sum, and a long one has spare slots too,
// so that threads seldom meet. An entry names its slot and its column in 32 bits.
namespace kerf::sparse {

inline constexpr int lane_entries = 4;
/// What one group of lanes takes at a time. Lane l has entries l, l + 32 and so on.
inline constexpr int chunk_entries = lane_entries * most_lanes;
inline constexpr int slot_bits = 13;
/// The first slots take the entries that only fill a chunk.
inline constexpr int idle_slots = most_lanes;

struct Strip {
  int row, rows;
  int chunk, chunks;
  int spare, spares;
};

struct Strips {
  std::int64_t count, chunks;
  const Strip* strips;
  std::uint16_t* owners;  ///< Of each spare slot, its row's own.
  /// What each chunk's columns count from; negative if they are too far apart for the codes.
  int* bases;
  Pack<std::uint32_t>* codes;
  int* origins;  ///< Where the caller has each entry; negative for one that only fills.
};

/// Converts on the device, and owns the result.
class StripedMatrix {
 public:
  /// Cuts a multiple of `teams` strips of equal work, where a slot counts as `slot_work` entries,
  /// and cuts again those that need more than `most_slots`.
  StripedMatrix(const Problem& problem, std::int64_t teams, int slot_work, int most_slots,
                const Queue& queue);

  void take_values(const void* values) const;

  [[nodiscard]] const Strips& strips() const { return format_; }
  [[nodiscard]] const void* values() const { return values_.data(); }
  [[nodiscard]] int slots() const { return slots_; }

 private:
  Scalar type_;
  Queue queue_;
  Buffer strips_, structure_, values_;
  Strips format_{};
  int slots_ = 0;
};

}  // namespace kerf::sparse
