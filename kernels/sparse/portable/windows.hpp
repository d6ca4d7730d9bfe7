#pragma once

#include "kernels/portable/pack.hpp"
#include "kernels/sparse/portable/window_starts.hpp"

// A matrix as windows: stretches of its entries, each with the sorted list of the columns that it
// uses. An entry then names its column by a place in that list, and says whether it ends a row, in
// 16 bits. An empty row counts as one entry of zero. Each thread of a window's team has
// neighbouring entries, stored so that the team reads them in whole packs.
namespace kerf::sparse {

/// The elements of X that a team stages at most.
inline constexpr int window_slots = 2304;
/// They follow one line of scratch, which starts with a zero for entries of no column.
inline constexpr int scratch_line_bytes = 128;

/// Where the packs of X are in scratch. Without the shuffle, threads with runs of neighbouring
/// columns would all read the same bank at once.
KERF_INLINE unsigned place_of_pack(unsigned pack) { return 8 + (pack ^ pack / 8 % 8); }

KERF_INLINE unsigned place_of_slot(unsigned slot, unsigned per_pack) {
  return place_of_pack(slot / per_pack) * per_pack + slot % per_pack;
}

/// A key is the first column of a sector of 32 bytes. In a window with too many sectors, it is the
/// complement of a single column. Up to `most_likely_sectors`, unused keys are negative too.
using Key = std::int32_t;

inline constexpr int most_likely_sectors = 512;

struct alignas(16) Window {
  int row;  ///< That it starts in.
  std::uint16_t keys;
  std::uint16_t rows;  ///< That end in it.
  bool has_sectors, leaves_row_open;
};

/// A thread's entries but for their values. The spare bits tell it where it is.
template <int Depth>
struct Codes {
  static constexpr unsigned slot_mask = 0xFFF, end_of_row = 0x1000;

  Pack<std::uint32_t> packs[Depth / 8];

  [[nodiscard]] KERF_INLINE unsigned at(int entry) const {
    return packs[entry / 8][entry / 2 % 4] >> entry % 2 * 16;
  }
  KERF_INLINE void add(int entry, unsigned bits) {
    packs[entry / 8][entry / 2 % 4] |= bits << entry % 2 * 16;
  }

  /// Of its first entry, within the window.
  [[nodiscard]] KERF_INLINE int row() const { return spare(0); }
  /// The threads before it that have entries of that row.
  [[nodiscard]] KERF_INLINE int threads_before() const { return spare(4); }

  KERF_INLINE void add_place(unsigned row, unsigned threads_before) {
    KERF_UNROLL
    for (int i = 0; i < 8; ++i) add(i, ((i < 4 ? row : threads_before) >> i % 4 * 3 & 7) << 13);
  }

 private:
  [[nodiscard]] KERF_INLINE int spare(int first) const {
    unsigned number = 0;
    KERF_UNROLL
    for (int i = 0; i < 4; ++i) number |= (at(first + i) >> 13 & 7) << 3 * i;
    return static_cast<int>(number);
  }
};

/// The structure in device memory. Every window has room for the most that it could hold.
struct Windows {
  std::int64_t count;
  Window* windows;  ///< One more than `count`.
  Key* keys;
  Pack<std::uint32_t>* codes;

  [[nodiscard]] KERF_INLINE Key* keys_of(std::int64_t window) const {
    return keys + window * window_entries;
  }
  [[nodiscard]] KERF_INLINE Pack<std::uint32_t>* codes_of(std::int64_t window) const {
    return codes + window * (window_entries / 8);
  }
};

/// Converts on the device, and owns the result. A thread gets `depth` entries: 8 or 16.
class WindowedMatrix {
 public:
  WindowedMatrix(const Problem& problem, int depth, const Queue& queue);

  void take_values(const void* values) const;

  [[nodiscard]] const Windows& windows() const { return windows_; }
  [[nodiscard]] const void* values() const { return values_.data(); }

  /// The most elements that a window stages, or rows that it touches.
  [[nodiscard]] int scratch_elements() const { return scratch_elements_; }
  [[nodiscard]] bool cuts_rows() const { return starts_.cuts_rows(); }

  /// Few windows have more, so that many keys are loaded before a window's own number is known.
  [[nodiscard]] int likely_sectors() const { return likely_sectors_; }

 private:
  Csr csr_;
  WindowStarts starts_;
  Scalar type_;
  int depth_;
  Queue queue_;
  Buffer structure_, values_;
  Windows windows_{};
  int scratch_elements_ = 0, likely_sectors_ = 0;
};

}  // namespace kerf::sparse
