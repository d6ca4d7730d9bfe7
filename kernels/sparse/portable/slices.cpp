#include "kernels/sparse/portable/slices.hpp"

#include "kernels/portable/group.hpp"
#include "kernels/sparse/portable/bounds.hpp"
#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

static_assert(slice_rows == most_lanes);

KERF_INLINE int entries_at(const Slices& slices, Index position) {
  const int length = slices.lanes[position].length;
  return length == Lane::absent ? 0 : length;
}

/// A position's entries, as its slice will store their columns but for the base.
struct StoredRow {
  const std::int32_t* columns;
  std::uint32_t anchor;
  int length;

  KERF_INLINE StoredRow(const Csr& csr, const Slices& slices, Index position)
      : columns(csr.columns + csr.offsets[at_most(csr.rows, slices.row_at(position))]),
        anchor(slices.anchor_of(slices.row_at(position))),
        length(entries_at(slices, position)) {}

  KERF_INLINE int operator[](int j) const { return static_cast<int>(columns[j] - anchor); }

  /// Whether it can read the other's list, or the start of it.
  [[nodiscard]] KERF_INLINE bool follows(const StoredRow& other) const {
    for (int j = 0; j < length; ++j) {
      if ((*this)[j] != other[j]) return false;
    }
    return true;
  }
};

/// Longest first, and stable, so that rows which can share stay neighbours.
void sort_rows(const Csr& csr, const Slices& slices, int window, int longest, const Queue& queue) {
  Kokkos::parallel_for(
      "kerf::sort_rows", range(queue, slices.positions), KOKKOS_LAMBDA(Index row) {
        const auto length_of = [&](Index r) {
          return r < csr.rows && csr.length_of(r) <= longest ? csr.length_of(r) : -1;
        };
        const int length = length_of(row);
        const Index first = row & -window;
        Index position = first;
        for (Index other = first; other < first + window; ++other) {
          position += length_of(other) > length - (other < row);
        }
        slices.lanes[position] = {static_cast<std::uint8_t>(length),
                                  static_cast<std::uint8_t>(row)};
      });
}

/// Leaves 1 at each position that needs a list of its own.
void mark_leaders(const Csr& csr, const Slices& slices, const Queue& queue) {
  Kokkos::parallel_for(
      "kerf::leaders", range(queue, slices.positions), KOKKOS_LAMBDA(Index position) {
        slices.lists[position] =
            position % slice_rows == 0 ||
            !StoredRow(csr, slices, position).follows(StoredRow(csr, slices, position - 1));
      });
}

/// Numbers a slice's lists, and leaves its sizes where its starts will be.
struct MeasureSlice {
  Csr csr;
  Slices slices;

  KERF_INLINE void operator()(const Group& group, Index slice) const {
    const Index first = slice * slice_rows;
    const Bounds bounds = group.reduce(
        [&](int lane) {
          const StoredRow row(csr, slices, first + lane);
          Bounds part;
          for (int j = 0; j < row.length; ++j) part.add(row[j]);
          return part;
        },
        Bounds::Join{});
    if (!group.is_leader()) return;
    int lists = slices.lists == nullptr ? slice_rows : 0;
    for (int lane = 0; slices.lists != nullptr && lane < slice_rows; ++lane) {
      lists += slices.lists[first + lane];
      slices.lists[first + lane] = static_cast<std::uint8_t>(lists - 1);
    }
    const auto strips = static_cast<std::uint32_t>(entries_at(slices, first));
    const std::uint8_t index_bytes = bounds.fits_16_bits() ? 2 : 4;
    slices.slices[slice] = {strips,
                            ceil_div(round_up(strips, 4) * lists * index_bytes, 16),
                            static_cast<std::uint32_t>(bounds.least),
                            static_cast<std::uint8_t>(lists),
                            index_bytes,
                            static_cast<std::uint16_t>(strips)};
  }
};

/// Turns one of the slices' sizes into starts, and returns their sum.
template <bool OfIndices>
Index accumulate(const Slices& slices, const Queue& queue) {
  Index total = 0;
  Kokkos::parallel_scan(
      "kerf::starts", range(queue, slices.positions / slice_rows),
      KOKKOS_LAMBDA(Index slice, Index & before, bool is_final) {
        Slice& entry = slices.slices[slice];
        std::uint32_t& field = OfIndices ? entry.first_index : entry.first_strip;
        const std::uint32_t size = field;
        if (is_final) field = static_cast<std::uint32_t>(before);
        before += size;
      },
      total);
  return total;
}

void fill_indices(const Csr& csr, const Slices& slices, const Queue& queue) {
  Kokkos::parallel_for(
      "kerf::indices", range(queue, slices.positions), KOKKOS_LAMBDA(Index position) {
        const int list = slices.list_at(position);
        if (position % slice_rows != 0 && list == slices.list_at(position - 1)) return;
        const Slice slice = slices.slices[position / slice_rows];
        const StoredRow row(csr, slices, position);
        for (int j = 0; j < row.length; ++j) {
          const std::uint32_t index = row[j] - slice.base;
          if (slice.index_bytes == 2) {
            slices.indices_of<std::uint16_t>(slice)[Slices::index_at(slice, list, j)] =
                static_cast<std::uint16_t>(index);
          } else {
            slices.indices_of<std::uint32_t>(slice)[Slices::index_at(slice, list, j)] = index;
          }
        }
      });
}

template <class T>
struct FillValues {
  Offsets offsets;
  Slices slices;
  const T* from;
  T* to;

  KERF_INLINE void operator()(Index position) const {
    const int length = entries_at(slices, position);
    if (length == 0) return;
    const T* row = from + offsets[slices.row_at(position)];
    T* stored = to + Slices::first_value(slices.slices[position / slice_rows], position);
    for (int j = 0; j < length; ++j) stored[j * slice_rows] = row[j];
  }
};

}  // namespace

SlicedMatrix::SlicedMatrix(const Problem& problem, Sharing sharing, int window, int longest,
                           const Queue& queue)
    : csr_(problem.a), type_(problem.type), queue_(queue) {
  const Index positions = round_up(csr_.rows, window);
  const Index count = positions / slice_rows;
  const bool shares = sharing != Sharing::none;
  rows_ = Buffer(queue, count * Index{sizeof(Slice)} + positions * (shares ? 3 : 2));
  auto* lanes = reinterpret_cast<Lane*>(rows_.data<Slice>() + count);
  slices_ = {positions, rows_.data<Slice>(),
             lanes,     shares ? reinterpret_cast<std::uint8_t*>(lanes + positions) : nullptr,
             nullptr,   sharing == Sharing::diagonals};

  sort_rows(csr_, slices_, window, longest, queue);
  if (shares) mark_leaders(csr_, slices_, queue);
  launch_groups("kerf::slices", queue, count, MeasureSlice{csr_, slices_});
  const Index padded = accumulate<false>(slices_, queue) * slice_rows;
  const Index index_units = accumulate<true>(slices_, queue);
  if (padded > 3 * csr_.nnz + (1 << 20) || (padded / slice_rows | index_units) > UINT_MAX) {
    throw Unsupported("the slices would need too much padding");
  }
  entries_ = Buffer(queue, padded * size_of(type_) + 16 * index_units);
  slices_.indices = entries_.data<char>() + padded * size_of(type_);
  fill_indices(csr_, slices_, queue);
  take_values(csr_.values);
}

void SlicedMatrix::take_values(const void* values) const {
  visit_type(type_, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::values", range(queue_, slices_.positions),
        FillValues<T>{csr_.offsets, slices_, static_cast<const T*>(values), entries_.data<T>()});
  });
}

}  // namespace kerf::sparse
