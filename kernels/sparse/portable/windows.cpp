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
  const Index* firsts;  ///< Of each window, as `starts` counts.
  Windows format;

  /// Calls `visit(j, entry, ends_row)` for a thread's entries; -1 is an entry of zero. Returns the
  /// row of the first.
  template <int Depth, class Visit>
  KERF_INLINE Index each_entry(Index window, int thread, const Visit& visit) const {
    const Index first = firsts[window] + Index{thread} * Depth;
    const Index end = firsts[window + 1];
    const Index top = format.windows[window].row;
    const Index first_row = top + count_while(format.windows[window + 1].row - top, [&](Index r) {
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

Buffer starts_with_empty_rows(const Csr& csr, const Queue& queue) {
  Buffer buffer(queue, (csr.rows + 1) * Index{sizeof(Index)});
  auto* starts = buffer.data<Index>();
  Kokkos::parallel_scan(
      "kerf::starts", range(queue, csr.rows + 1),
      KOKKOS_LAMBDA(Index row, Index & empty, bool is_final) {
        if (is_final) starts[row] = csr.offsets[row] + empty;
        empty += row < csr.rows && csr.length_of(row) == 0 ? 1 : 0;
      });
  return buffer;
}

/// A window starts up to `slack` early if that spares cutting a row. Returns how many cut one.
Index lay_windows(const Origins& origins, Index* firsts, int slack, const Queue& queue) {
  Index cuts = 0;
  Kokkos::parallel_reduce(
      "kerf::windows", range(queue, origins.format.count + 1),
      KOKKOS_LAMBDA(Index window, Index & sum) {
        const Offsets starts = origins.starts;
        const Index place = at_most(starts[origins.csr.rows], window * (window_entries - slack));
        const Index row =
            count_while(origins.csr.rows, [&](Index r) { return starts[r + 1] <= place; });
        const bool is_cut = place - starts[row] > slack;
        firsts[window] = is_cut ? place : starts[row];
        origins.format.windows[window].row = static_cast<int>(row);
        sum += is_cut ? 1 : 0;
      },
      cuts);
  return cuts;
}

/// A team sorts a window's columns, lists the distinct ones, and looks each entry up in that list.
template <int Depth>
struct Encode {
  static constexpr int threads = window_entries / Depth;
  static constexpr int scratch_bytes = (2 * window_entries + threads) * sizeof(int);

  Origins origins;
  int element_bytes, sector_shift;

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
    shift = all >> 16 << sector_shift <= window_slots ? sector_shift : 0;
    int place = shift != 0 ? before >> 16 : before & 0xFFFF;
    for (int at = thread * Depth; at < (thread + 1) * Depth; ++at) {
      if (is_new(sorted, at, shift)) keys[place++] = sorted[at] >> shift;
    }
    return shift != 0 ? all >> 16 : all & 0xFFFF;
  }

  KERF_INLINE void describe(Index index, const int* keys, int count, int shift, int thread) const {
    const int base = count > 0 ? keys[0] : 0;
    const bool is_wide = count > 0 && keys[count - 1] - base > 0xFFFF;
    std::uint32_t* const stored = origins.format.keys_of(index);
    for (int at = thread; at < count; at += threads) {
      if (is_wide) stored[at] = keys[at] - base;
      if (!is_wide) reinterpret_cast<std::uint16_t*>(stored)[at] = keys[at] - base;
    }
    if (thread != 0) return;
    Window& window = origins.format.windows[index];
    const int next_row = origins.format.windows[index + 1].row;
    window.base = base;
    window.entries = origins.firsts[index + 1] - origins.firsts[index];
    window.keys = count;
    window.rows = next_row - window.row;
    window.shift = shift;
    window.has_wide_keys = is_wide;
    window.leaves_row_open = origins.firsts[index + 1] != origins.starts[next_row];
  }

  KERF_INLINE void encode(Index index, const int* keys, int count, int shift, int thread) const {
    Codes<Depth> codes{};
    const Index row =
        origins.each_entry<Depth>(index, thread, [&](int j, Index entry, bool ends_row) {
          if (ends_row) codes.add(j, Codes<Depth>::end_of_row);
          if (entry < 0) return;
          const int column = origins.csr.columns[entry];
          const int key = count_while(count, [&](int at) { return keys[at] < column >> shift; });
          codes.add(
              j, place_of_slot(1 + (key << shift) + (column & ((1 << shift) - 1)), element_bytes));
        });
    const Index start = origins.starts[row] - origins.firsts[index];
    codes.add_place(static_cast<unsigned>(row - origins.format.windows[index].row),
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

int most_scratch_elements(const Windows& format, const Queue& queue) {
  int most = 0;
  Kokkos::parallel_reduce(
      "kerf::scratch", range(queue, format.count),
      KOKKOS_LAMBDA(Index index, int& so_far) {
        const Window window = format.windows[index];
        const int slots = window.keys << window.shift;
        const int needed = 1 + (slots > window.rows ? slots : window.rows);
        so_far = needed > so_far ? needed : so_far;
      },
      Kokkos::Max<int>(most));
  return most;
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
    : csr_(problem.a), starts_(csr_.offsets), type_(problem.type), depth_(depth), queue_(queue) {
  if (problem.survey.empty_rows > 0) {
    own_starts_ = starts_with_empty_rows(csr_, queue);
    starts_ = {own_starts_.data(), true};
  }
  // Where some rows must be cut anyway, all windows may as well be full.
  constexpr int most_slack = window_entries / 12;
  const int slack = problem.survey.longest_row > most_slack
                        ? 0
                        : static_cast<int>(problem.survey.longest_row) - 1;
  surely_held_ = window_entries - 2 * slack;
  const Index count = ceil_div(csr_.nnz + problem.survey.empty_rows, window_entries - slack);
  const Index room = count * window_entries;
  firsts_ = Buffer(queue, (count + 1) * Index{sizeof(Index)});
  structure_ = Buffer(queue, room * 6 + (count + 1) * Index{sizeof(Window)});
  values_ = Buffer(queue, room * size_of(type_));
  windows_ = {count, reinterpret_cast<Window*>(structure_.data<char>() + room * 6),
              structure_.data<std::uint32_t>(),
              reinterpret_cast<Pack<std::uint32_t>*>(structure_.data<char>() + room * 4)};

  const Origins origins{csr_, starts_, firsts_.data<Index>(), windows_};
  cuts_rows_ = lay_windows(origins, firsts_.data<Index>(), slack, queue) > 0;
  const int sector_shift = std::countr_zero(32U / size_of(type_));
  visit_depth(depth, [&](auto constant) {
    using Kernel = Encode<decltype(constant)::value>;
    launch_teams<1024>("kerf::encode", queue, {count, Kernel::threads, Kernel::scratch_bytes},
                       Kernel{origins, size_of(type_), sector_shift});
  });
  scratch_elements_ = round_up(most_scratch_elements(windows_, queue), 128 / size_of(type_));
  take_values(csr_.values);
}

void WindowedMatrix::take_values(const void* values) const {
  const Origins origins{csr_, starts_, firsts_.data<Index>(), windows_};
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
