#include "kernels/sparse/portable/strips.hpp"

#include <algorithm>

#include "kernels/sparse/portable/bounds.hpp"
#include "kernels/sparse/portable/row_sums.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

constexpr int entries_per_slot = 32;
constexpr int most_spares = 127;

struct SparesFor {
  KERF_INLINE int operator()(int length) const {
    return at_most(most_spares, (length - 1) / entries_per_slot);
  }
};

/// What comes before a row.
struct Mark {
  Index row, entry, spare;

  [[nodiscard]] KERF_INLINE Index slot() const { return row + spare; }
};

struct Rows {
  Csr csr;
  const int* spares_before;
  int slot_work;  ///< What a slot costs, in entries.

  [[nodiscard]] KERF_INLINE Index work(const Mark& mark) const {
    return mark.entry + slot_work * mark.slot();
  }

  [[nodiscard]] KERF_INLINE Mark mark(Index row) const {
    return {row, csr.offsets[row], spares_before[row]};
  }
};

/// For each goal, the first row that has that much work before it, or that many slots.
std::vector<Mark> marks_at(const std::vector<Index>& goals, bool counts_slots, const Rows& rows,
                           const Queue& queue) {
  std::vector<Mark> marks(goals.size());
  const Buffer asked = copy_to_device(goals, queue);
  const Buffer found(queue, std::ssize(marks) * Index{sizeof(Mark)});
  const Index* const goal = asked.data<Index>();
  Mark* const answer = found.data<Mark>();
  Kokkos::parallel_for(
      "kerf::marks", range(queue, std::ssize(goals)), KOKKOS_LAMBDA(Index i) {
        answer[i] = rows.mark(count_while(rows.csr.rows, [&](Index row) {
          return (counts_slots ? rows.mark(row).slot() : rows.work(rows.mark(row))) < goal[i];
        }));
      });
  queue.copy(marks.data(), answer, found.bytes());
  queue.wait();
  return marks;
}

/// Where the strips start, and the end of the last.
std::vector<Mark> cut_rows(const Rows& rows, Index teams, int most_slots, const Queue& queue) {
  const Index room = most_slots - idle_slots - most_spares;
  const Mark end = marks_at({INT64_MAX}, true, rows, queue).front();
  const Index count = round_up(ceil_div(end.slot(), room), teams);
  std::vector<Index> goals;
  for (Index i = 0; i <= count; ++i) goals.push_back(rows.work(end) * i / count);
  const std::vector<Mark> even = marks_at(goals, false, rows, queue);
  goals.clear();
  for (Index i = 0; i < count; ++i) {
    const Index slots = even[i + 1].slot() - even[i].slot();
    const Index parts = slots <= room + most_spares ? at_most(1, slots) : ceil_div(slots, room);
    for (Index part = 0; part < parts; ++part)
      goals.push_back(even[i].slot() + slots * part / parts);
  }
  goals.push_back(end.slot());
  return marks_at(goals, true, rows, queue);
}

/// A team puts a strip's entries into buckets by column, which is all the order that reads of X
/// need.
struct SortStrip {
  static constexpr int threads = 512, buckets_per_thread = 12;
  static constexpr int buckets = threads * buckets_per_thread;
  static constexpr int scratch_bytes = (buckets + 2 * threads) * sizeof(int);

  Csr csr;
  Strips format;

  KERF_INLINE void operator()(const Team& team) const {
    const Strip strip = format.strips[team.index()];
    const Index first = csr.offsets[strip.row];
    const auto entries = static_cast<int>(csr.offsets[strip.row + strip.rows] - first);
    const std::int32_t* const columns = csr.columns + first;
    int* const origins = format.origins + Index{strip.chunk} * chunk_entries;
    int* const places = team.scratch<int>();
    int* const totals = places + buckets;
    auto* const parts = reinterpret_cast<Bounds*>(totals);

    team.each_thread([&](int thread) {
      Bounds part;
      for (int at = thread; at < entries; at += threads) part.add(columns[at]);
      parts[thread] = part;
      for (int at = thread; at < buckets; at += threads) places[at] = 0;
    });
    team.barrier();
    Bounds bounds;
    for (int thread = 0; thread < threads; ++thread) bounds = Bounds::Join{}(bounds, parts[thread]);
    int shift = 0;
    while ((Index{bounds.greatest} - bounds.least) >> shift >= buckets) ++shift;
    const auto claim = [&](int at) {
      return Kokkos::atomic_fetch_add(places + ((columns[at] - bounds.least) >> shift), 1);
    };
    team.each_thread([&](int thread) {
      for (int at = thread; at < entries; at += threads) claim(at);
    });
    team.barrier();
    team.each_thread([&](int thread) {
      int sum = 0;
      for (int i = 0; i < buckets_per_thread; ++i) sum += places[thread * buckets_per_thread + i];
      totals[thread] = sum;
    });
    team.barrier();
    team.each_thread([&](int thread) {
      int before = 0;
      for (int other = 0; other < thread; ++other) before += totals[other];
      for (int i = thread * buckets_per_thread; i < (thread + 1) * buckets_per_thread; ++i) {
        const int count = places[i];
        places[i] = before;
        before += count;
      }
    });
    team.barrier();
    team.each_thread([&](int thread) {
      for (int at = thread; at < strip.chunks * chunk_entries; at += threads)
        origins[at < entries ? claim(at) : at] = at < entries ? static_cast<int>(first + at) : -1;
    });
  }
};

struct EncodeStrip {
  static constexpr int threads = 512;

  Rows rows;
  Strips format;

  [[nodiscard]] KERF_INLINE int slot_of(const Strip& strip, int entry) const {
    const Offsets offsets = rows.csr.offsets;
    const int row =
        count_while(strip.rows, [&](int r) { return offsets[strip.row + r + 1] <= entry; });
    const int* const before = rows.spares_before + strip.row + row;
    const int turn =
        static_cast<int>(entry - offsets[strip.row + row]) % (1 + before[1] - before[0]);
    return idle_slots + (turn == 0 ? row : strip.rows + before[0] - strip.spare + turn - 1);
  }

  KERF_INLINE void encode(const Group& group, const Strip& strip, Index chunk) const {
    const int* const origins = format.origins + chunk * chunk_entries;
    const Bounds bounds = group.reduce(
        [&](int lane) {
          Bounds part;
          for (int at = lane; at < chunk_entries; at += most_lanes) {
            if (origins[at] >= 0) part.add(rows.csr.columns[origins[at]]);
          }
          return part;
        },
        Bounds::Join{});
    const bool fits = (bounds.greatest - bounds.least) >> (32 - slot_bits) == 0;
    if (group.is_leader()) format.bases[chunk] = fits ? bounds.least : -1;
    group.each_lane([&](int lane) {
      Pack<std::uint32_t> codes;
      KERF_UNROLL
      for (int j = 0; j < lane_entries; ++j) {
        const int entry = origins[j * most_lanes + lane];
        const unsigned column = entry < 0 ? 0 : rows.csr.columns[entry] - bounds.least;
        codes[j] = column << slot_bits | (entry < 0 ? lane : slot_of(strip, entry));
      }
      format.codes[chunk * most_lanes + lane] = codes;
    });
  }

  KERF_INLINE void operator()(const Team& team) const {
    const Strip strip = format.strips[team.index()];
    each_group(team, most_lanes, [&](const Group& group, int first) {
      for (int chunk = first; chunk < strip.chunks; chunk += threads / most_lanes)
        encode(group, strip, strip.chunk + chunk);
    });
    team.each_thread([&](int thread) {
      const int* const before = rows.spares_before + strip.row;
      for (int row = thread; row < strip.rows; row += threads) {
        for (int spare = before[row]; spare < before[row + 1]; ++spare)
          format.owners[spare] = static_cast<std::uint16_t>(idle_slots + row);
      }
    });
  }
};

template <class T>
struct FillStrips {
  const int* origins;
  const T* from;
  Pack<T>* to;

  KERF_INLINE void operator()(Index item) const {
    Index line = item;
    const Index lane = peel(line, most_lanes);
    Pack<T> pack;
    KERF_UNROLL
    for (int i = 0; i < pack_width<T>; ++i) {
      const int entry = origins[(line * pack_width<T> + i) * most_lanes + lane];
      pack[i] = entry < 0 ? T{} : from[entry];
    }
    to[item] = pack;
  }
};

}  // namespace

StripedMatrix::StripedMatrix(const Problem& problem, Index teams, int slot_work, int most_slots,
                             const Queue& queue)
    : type_(problem.type), queue_(queue) {
  const Buffer spares_before = sums_before_rows<int>(problem.a, SparesFor{}, queue);
  const Rows rows{problem.a, spares_before.data<int>(), slot_work};
  const std::vector<Mark> marks = cut_rows(rows, teams, most_slots, queue);
  std::vector<Strip> strips;
  int chunks = 0;
  for (auto here = marks.begin(), next = here + 1; next != marks.end(); here = next++) {
    strips.push_back({static_cast<int>(here->row), static_cast<int>(next->row - here->row), chunks,
                      static_cast<int>(ceil_div(next->entry - here->entry, chunk_entries)),
                      static_cast<int>(here->spare), static_cast<int>(next->spare - here->spare)});
    chunks += strips.back().chunks;
    slots_ = std::max(slots_, idle_slots + strips.back().rows + strips.back().spares);
  }
  // Short strips go last, to fill the gaps. The others keep their order, and share X in the cache.
  std::stable_partition(strips.begin(), strips.end(), [&](const Strip& strip) {
    return strip.chunks * std::ssize(strips) >= Index{chunks} * 7 / 8;
  });

  const Index room = Index{chunks} * chunk_entries;
  strips_ = copy_to_device(strips, queue);
  structure_ = Buffer(queue, 8 * room + 4 * Index{chunks} + 2 * marks.back().spare);
  values_ = Buffer(queue, room * size_of(type_));
  int* const words = structure_.data<int>();
  format_ = {std::ssize(strips),    chunks,
             strips_.data<Strip>(), reinterpret_cast<std::uint16_t*>(words + 2 * room + chunks),
             words + 2 * room,      structure_.data<Pack<std::uint32_t>>(),
             words + room};
  launch_teams<2048>("kerf::sort", queue,
                     {format_.count, SortStrip::threads, SortStrip::scratch_bytes},
                     SortStrip{problem.a, format_});
  launch_teams<2048>("kerf::encode", queue, {format_.count, EncodeStrip::threads, 0},
                     EncodeStrip{rows, format_});
  take_values(problem.a.values);
}

void StripedMatrix::take_values(const void* values) const {
  visit_type(type_, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::values", range(queue_, format_.chunks * (chunk_entries / pack_width<T>)),
        FillStrips<T>{format_.origins, static_cast<const T*>(values), values_.data<Pack<T>>()});
  });
}

}  // namespace kerf::sparse
