#include "kernels/sparse/portable/windows.hpp"

#include <bit>

#include "kernels/portable/launch.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

constexpr int no_column = INT_MAX;

/// Where the windows' entries are in the caller's arrays.
struct Origins {
  Csr csr;
  Offsets starts;
  const WindowStart* firsts;  ///< One more than the windows.
  Windows format;

  /// Calls `visit(j, entry, ends_row)` for a thread's entries; -1 is an entry of zero. Returns the
  /// row of the first.
  template <int Depth, class Visit>
  KERF_INLINE Index each_entry(Index window, int thread, const Visit& visit) const {
    const Index first = firsts[window].entry + Index{thread} * Depth;
    const Index end = firsts[window + 1].entry;
    const Index top = firsts[window].row;
    const Index first_row = top + count_while(firsts[window + 1].row - top, [&](Index r) {
                              return starts[top + r + 1] <= first;
                            });
    Index row = first_row;
    KERF_UNROLL
    for (int j = 0; j < Depth; ++j) {
      if (first + j >= end) {
        visit(j, Index{-1}, false);
        continue;
      }
      const bool ends_row = first + j + 1 == starts[row + 1];
      visit(j, csr.length_of(row) == 0 ? -1 : csr.offsets[row] + first + j - starts[row],
            ends_row || first + j + 1 == end);
      row += ends_row ? 1 : 0;
    }
    return first_row;
  }
};

/// A team sorts a window's columns, lists the distinct ones, and looks each entry up in that list.
template <int Depth>
struct Encode {
  static constexpr int threads = window_entries / Depth;
  static constexpr int scratch_bytes = (2 * window_entries + threads) * sizeof(int);

  Origins origins;
  int sector_shift;

  /// Bitonic.
  KERF_INLINE static void sort(const Team& team, int* columns) {
    for (int run = 2; run <= window_entries; run *= 2) {
      for (int apart = run / 2; apart > 0; apart /= 2) {
        team.barrier();
        team.each_thread([&](int thread) {
          KERF_UNROLL
          for (int i = 0; i < Depth / 2; ++i) {
            const int pair = thread + i * threads;
            const int low = 2 * pair - (pair & (apart - 1));
            const int first = columns[low];
            const int second = columns[low + apart];
            if ((first > second) != ((low & run) == 0)) continue;
            columns[low] = second;
            columns[low + apart] = first;
          }
        });
      }
    }
    team.barrier();
  }

  KERF_INLINE static bool is_new(const int* sorted, int at, int shift) {
    return sorted[at] != no_column && (at == 0 || sorted[at] >> shift != sorted[at - 1] >> shift);
  }

  /// `counts` has each thread's distinct columns in its low half, and its sectors in the high.
  /// Returns the keys of the window, and leaves them in `keys`.
  KERF_INLINE int list_keys(const int* sorted, const int* counts, int* keys, int thread,
                            int& shift) const {
    int before = 0;
    int all = 0;
    for (int other = 0; other < threads; ++other) {
      if (other == thread) before = all;
      all += counts[other];
    }
    // Whole sectors of X take fewer keys and no more traffic, if there is room for them.
    const int used = count_while(window_entries, [&](int at) { return sorted[at] != no_column; });
    const bool are_whole =
        used == 0 || sorted[used - 1] >> sector_shift < origins.csr.cols >> sector_shift;
    shift = are_whole && all >> 16 << sector_shift <= window_slots ? sector_shift : 0;
    int place = shift != 0 ? before >> 16 : before & 0xFFFF;
    for (int at = thread * Depth; at < (thread + 1) * Depth; ++at) {
      if (is_new(sorted, at, shift)) keys[place++] = sorted[at] >> shift;
    }
    return shift != 0 ? all >> 16 : all & 0xFFFF;
  }

  KERF_INLINE void describe(Index index, const int* keys, int count, int shift, int thread) const {
    Key* const stored = origins.format.keys_of(index);
    for (int at = thread; at < (count > most_likely_sectors ? count : most_likely_sectors);
         at += threads)
      stored[at] = at >= count ? -1 : shift != 0 ? keys[at] << shift : ~keys[at];
    if (thread != 0) return;
    const WindowStart first = origins.firsts[index];
    const WindowStart next = origins.firsts[index + 1];
    origins.format.windows[index] = {static_cast<int>(first.row), static_cast<std::uint16_t>(count),
                                     static_cast<std::uint16_t>(next.row - first.row), shift != 0,
                                     next.entry != origins.starts[next.row]};
    if (index + 1 == origins.format.count)
      origins.format.windows[index + 1].row = static_cast<int>(next.row);
  }

  KERF_INLINE void encode(Index index, const int* keys, int count, int shift, int thread) const {
    Codes<Depth> codes{};
    const Index row =
        origins.each_entry<Depth>(index, thread, [&](int j, Index entry, bool ends_row) {
          if (ends_row) codes.add(j, Codes<Depth>::end_of_row);
          if (entry < 0) return;
          const int column = origins.csr.columns[entry];
          const int key = count_while(count, [&](int at) { return keys[at] < column >> shift; });
          const int slot = (key << shift) + (column & ((1 << shift) - 1));
          codes.add(j, place_of_slot(slot, 1 << (sector_shift - 1)));
        });
    const Index start = origins.starts[row] - origins.firsts[index].entry;
    codes.add_place(static_cast<unsigned>(row - origins.firsts[index].row),
                    thread - (start < 0 ? 0 : at_most(thread, start / Depth)));
    KERF_UNROLL
    for (int i = 0; i < Depth / 8; ++i)
      origins.format.codes_of(index)[i * threads + thread] = codes.packs[i];
  }

  KERF_INLINE void operator()(const Team& team) const {
    int* const sorted = team.scratch<int>();
    int* const keys = sorted + window_entries;
    int* const counts = keys + window_entries;
    team.each_thread([&](int thread) {
      origins.each_entry<Depth>(team.index(), thread, [&](int j, Index entry, bool) {
        sorted[j * threads + thread] = entry < 0 ? no_column : origins.csr.columns[entry];
      });
    });
    sort(team, sorted);
    team.each_thread([&](int thread) {
      int both = 0;
      for (int at = thread * Depth; at < (thread + 1) * Depth; ++at)
        both += (is_new(sorted, at, 0) ? 1 : 0) + (is_new(sorted, at, sector_shift) ? 1 << 16 : 0);
      counts[thread] = both;
    });
    team.barrier();
    int count = 0;
    int shift = 0;
    team.each_thread([&](int thread) { count = list_keys(sorted, counts, keys, thread, shift); });
    team.barrier();
    team.each_thread([&](int thread) {
      describe(team.index(), keys, count, shift, thread);
      encode(team.index(), keys, count, shift, thread);
    });
  }
};

int most_scratch_elements(const Windows& format, int element_bytes, const Queue& queue) {
  const int per_line = scratch_line_bytes / element_bytes;
  int most = 0;
  Kokkos::parallel_reduce(
      "kerf::scratch", range(queue, format.count),
      KOKKOS_LAMBDA(Index index, int& so_far) {
        const Window window = format.windows[index];
        const int slots = window.keys * (window.has_sectors ? per_line / 4 : 1);
        const int needed = slots > window.rows ? slots : window.rows;
        so_far = needed > so_far ? needed : so_far;
      },
      Kokkos::Max<int>(most));
  return per_line + round_up(most, per_line);
}

/// Somewhat more than the mean, in whole lines of keys.
int usual_sectors(const Windows& format, const Queue& queue) {
  Index total = 0;
  Kokkos::parallel_reduce(
      "kerf::sectors", range(queue, format.count),
      KOKKOS_LAMBDA(Index index, Index & sum) {
        sum += format.windows[index].has_sectors ? format.windows[index].keys : 0;
      },
      total);
  return at_most(most_likely_sectors, round_up(ceil_div(total * 5 / 4, format.count), 32));
}

template <class T, int Depth>
struct FillWindows {
  Origins origins;
  const T* from;
  Pack<T>* to;

  KERF_INLINE void operator()(Index item) const {
    constexpr int threads = window_entries / Depth;
    constexpr int width = pack_width<T>;
    const auto thread = static_cast<int>(peel(item, threads));
    Pack<T> packs[Depth / width];
    origins.each_entry<Depth>(item, thread, [&](int j, Index entry, bool) {
      packs[j / width][j % width] = entry < 0 ? T{} : from[entry];
    });
    KERF_UNROLL
    for (int i = 0; i < Depth / width; ++i)
      to[item * (window_entries / width) + i * threads + thread] = packs[i];
  }
};

template <class Visitor>
void visit_depth(int depth, const Visitor& visitor) {
  if (depth == 8) return visitor(std::integral_constant<int, 8>{});
  visitor(std::integral_constant<int, 16>{});
}

}  // namespace

WindowedMatrix::WindowedMatrix(const Problem& problem, int depth, const Queue& queue)
    : csr_(problem.a), starts_(problem, queue), type_(problem.type), depth_(depth), queue_(queue) {
  const Index count = starts_.count();
  const Index room = count * window_entries;
  structure_ = Buffer(queue, room * 6 + (count + 1) * Index{sizeof(Window)});
  values_ = Buffer(queue, room * size_of(type_));
  windows_ = {count, reinterpret_cast<Window*>(structure_.data<char>() + room * 6),
              structure_.data<Key>(),
              reinterpret_cast<Pack<std::uint32_t>*>(structure_.data<char>() + room * 4)};

  const Origins origins{csr_, starts_.of_rows(), starts_.of_windows(), windows_};
  const int sector_shift = std::countr_zero(32U / size_of(type_));
  visit_depth(depth, [&](auto constant) {
    using Kernel = Encode<decltype(constant)::value>;
    launch_teams<1024>("kerf::encode", queue, {count, Kernel::threads, Kernel::scratch_bytes},
                       Kernel{origins, sector_shift});
  });
  scratch_elements_ = most_scratch_elements(windows_, size_of(type_), queue);
  likely_sectors_ = usual_sectors(windows_, queue);
  take_values(csr_.values);
}

void WindowedMatrix::take_values(const void* values) const {
  const Origins origins{csr_, starts_.of_rows(), starts_.of_windows(), windows_};
  visit_type(type_, [&](auto element) {
    visit_depth(depth_, [&](auto constant) {
      using T = decltype(element);
      Kokkos::parallel_for("kerf::values", range(queue_, windows_.count * window_entries / depth_),
                           FillWindows<T, decltype(constant)::value>{
                               origins, static_cast<const T*>(values), values_.data<Pack<T>>()});
    });
  });
}

}  // namespace kerf::sparse
