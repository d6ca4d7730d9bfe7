#include "kernels/sparse/portable/window_starts.hpp"

#include "kernels/sparse/portable/row_sums.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

struct AtLeastOne {
  KERF_INLINE int operator()(int length) const { return length > 0 ? length : 1; }
};

/// Where one window ends depends on where the one before did. So a thread lays each segment.
struct Segments {
  static constexpr int windows = 128, room = 2 * windows + 2;
  static constexpr Index entries = Index{windows} * window_entries;

  Offsets starts;
  Index rows;
  bool cuts_rows;  ///< If not, no row is longer than half a window.
  WindowStart* laid;
  int* counts;

  [[nodiscard]] KERF_INLINE WindowStart start_by(Index entry, Index top, Index most_rows) const {
    const Index row = top + count_while(at_most(most_rows, rows - top),
                                        [&](Index r) { return starts[top + r + 1] <= entry; });
    return {cuts_rows && row < rows ? entry : starts[row], row};
  }

  KERF_INLINE void operator()(Index segment) const {
    const Index end = start_by((segment + 1) * entries, 0, rows).entry;
    int count = 0;
    for (WindowStart next = start_by(segment * entries, 0, rows); next.entry < end;
         next = start_by(next.entry + window_entries, next.row, window_entries))
      laid[segment * room + count++] = next;
    counts[segment] = count;
  }
};

/// Returns how many windows there are.
Index join(const Segments& segments, Index count, Index entries, WindowStart* starts,
           const Queue& queue) {
  Index total = 0;
  Kokkos::parallel_scan(
      "kerf::starts", range(queue, count),
      KOKKOS_LAMBDA(Index segment, Index & before, bool is_final) {
        for (int i = 0; is_final && i < segments.counts[segment]; ++i)
          starts[before + i] = segments.laid[segment * Segments::room + i];
        before += segments.counts[segment];
        if (is_final && segment == count - 1) starts[before] = {entries, segments.rows};
      },
      total);
  return total;
}

}  // namespace

WindowStarts::WindowStarts(const Problem& problem, const Queue& queue)
    : of_rows_(problem.a.offsets) {
  const Survey& survey = problem.survey;
  if (survey.empty_rows > 0) {
    own_rows_ = sums_before_rows<Index>(problem.a, AtLeastOne{}, queue);
    of_rows_ = {own_rows_.data(), true};
  }
  // Cut rows take a second kernel. Whole ones leave unused half the row of a mean entry.
  const Index entries = problem.a.nnz + survey.empty_rows;
  cuts_rows_ = survey.longest_row > window_entries / 2 ||
               survey.squared_lengths / entries > window_entries / 8;

  const Index count = ceil_div(entries, Segments::entries);
  const Index bytes = count * Index{Segments::room * sizeof(WindowStart)};
  const Buffer laid(queue, bytes);
  const Buffer counts(queue, count * Index{sizeof(int)});
  const Segments segments{of_rows_, problem.a.rows, cuts_rows_, laid.data<WindowStart>(),
                          counts.data<int>()};
  Kokkos::parallel_for("kerf::windows", range(queue, count), segments);
  of_windows_ = Buffer(queue, bytes);
  count_ = join(segments, count, entries, of_windows_.data<WindowStart>(), queue);
}

}  // namespace kerf::sparse
