#pragma once

#include "kernels/sparse/variant.hpp"

// Sliced ELL. Rows are sorted by length within a window and cut into slices of 32. A slice stores
// its rows' first entries side by side, then their second, and so on. Padding takes up addresses
// but is never read, so it costs no bandwidth and cannot turn an infinity in X into NaN.
namespace kerf::sparse {

inline constexpr int slice_rows = 32;
inline constexpr int largest_window = 256;

/// Which neighbouring rows of a slice store their indices only once.
enum class Sharing {
  none,
  columns,    ///< Those with the same columns: the rows of a dense block.
  diagonals,  ///< Those on the same diagonals. Indices then count from each row's own number.
};

struct alignas(16) Slice {
  std::uint32_t first_strip;  ///< Of its values, in units of `slice_rows`.
  std::uint32_t first_index;  ///< In units of 16 bytes.
  std::uint32_t base;         ///< What its indices count from, modulo 2^32.
  std::uint8_t lists;         ///< The lists of indices that it stores side by side, in quads.
  std::uint8_t index_bytes;
  std::uint16_t strips;  ///< The length of its longest row.
};

struct alignas(2) Lane {
  static constexpr int absent = 0xFF;  ///< The length of a row that is too long, or past the last.

  std::uint8_t length;
  std::uint8_t row;  ///< Counted from the last multiple of `largest_window`.
};

/// The structure in device memory. A row's place in the sorted order is its "position".
struct Slices {
  std::int64_t positions;
  Slice* slices;
  Lane* lanes;
  std::uint8_t* lists;  ///< The list of its slice that each position reads. Null if none share.
  char* indices;
  bool counts_from_row;

  [[nodiscard]] KERF_ANYWHERE std::int64_t row_at(std::int64_t position) const {
    return (position & -largest_window) + lanes[position].row;
  }
  [[nodiscard]] KERF_ANYWHERE int list_at(std::int64_t position) const {
    return lists != nullptr ? lists[position] : static_cast<int>(position & (slice_rows - 1));
  }
  [[nodiscard]] KERF_ANYWHERE std::uint32_t anchor_of(std::int64_t row) const {
    return counts_from_row ? static_cast<std::uint32_t>(row) : 0;
  }
  template <class Index>
  [[nodiscard]] KERF_ANYWHERE Index* indices_of(const Slice& slice) const {
    return reinterpret_cast<Index*>(indices + std::int64_t{slice.first_index} * 16);
  }
  [[nodiscard]] KERF_ANYWHERE static unsigned index_at(const Slice& slice, unsigned list,
                                                       unsigned j) {
    return (j / 4 * slice.lists + list) * 4 + j % 4;
  }
  [[nodiscard]] KERF_ANYWHERE static std::int64_t first_value(const Slice& slice,
                                                              std::int64_t position) {
    return std::int64_t{slice.first_strip} * slice_rows + (position & (slice_rows - 1));
  }
};

/// Converts on the device, and owns the result. Rows above `longest` entries are left out.
class SlicedMatrix {
 public:
  /// Throws Unsupported if the padding would take much more memory than the matrix.
  SlicedMatrix(const Problem& problem, Sharing sharing, int window, int longest,
               const Queue& queue);

  void take_values(const void* values) const;

  [[nodiscard]] const Slices& slices() const { return slices_; }
  [[nodiscard]] const void* values() const { return entries_.data(); }

 private:
  Csr csr_;
  Scalar type_;
  Queue queue_;
  Buffer rows_, entries_;
  Slices slices_{};
};

}  // namespace kerf::sparse
