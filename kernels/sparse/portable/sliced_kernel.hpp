#pragma once

#include "kernels/sparse/portable/hints.hpp"
#include "kernels/sparse/portable/row_product.hpp"
#include "kernels/sparse/portable/slices.hpp"

// Products from a SlicedMatrix, with a lane for each row of a slice.
namespace kerf::sparse {

inline constexpr int most_sharing_threads = 128;

/// How a team takes its rows.
enum class Form {
  once,     ///< One for each thread.
  passes,   ///< One for each thread, again and again.
  sharing,  ///< A single slice, of which each warp has a stretch.
};

template <class T, int Width, int Depth, Form form>
struct SlicedKernel {
  using Product = RowProduct<T, Width, built_for_gpu ? Depth : 1>;
  using Sums = typename Product::Sums;

  Product product;
  LongRows long_rows;
  Slices format;
  const T* values;
  unsigned passes, ahead;
  int sharing_shift;
  bool prefetches_entries;

  /// A row's entries from its `first`, which is a multiple of 4.
  struct Stretch {
    int list, first, count;
    const T* values;
    std::int64_t base;
  };

  /// The next indices load with these values, so X never waits for its index.
  template <class Index>
  KERF_INLINE T dot_with_vector(const Slice& slice, const Stretch& own) const {
    // Wide indices take more registers.
    constexpr int depth = !built_for_gpu || Depth == 4 ? 4 : sizeof(Index) == 4 ? Depth - 4 : Depth;
    using Quad = Pack<std::uint32_t, sizeof(Index)>;
    const Quad* next =
        format.indices_of<const Quad>(slice) + (own.first / 4 * slice.lists + own.list);
    const T* from = settled(own.values);
    const T* const x = settled(product.x + own.base);
    Quad quads[depth / 4];
    T factors[depth];
    T elements[depth];
    int count = own.count;
    const auto load_quads = [&] {
      KERF_UNROLL
      for (int i = 0; i < depth / 4; ++i, next += slice.lists)
        quads[i] = 4 * i < count ? *next : Quad{};
    };
    const auto load_turn = [&] {
      KERF_UNROLL
      for (int j = 0; j < depth; ++j)
        factors[j] = j < count ? load_once(from + j * slice_rows) : T{};
      KERF_UNROLL
      for (int j = 0; j < depth; ++j) {
        const unsigned word = quads[j / 4][j % 4 * sizeof(Index) / 4];
        const unsigned index = sizeof(Index) == 4 ? word : j % 2 == 0 ? word & 0xFFFF : word >> 16;
        elements[j] = j < count ? x[settled(index)] : T{};
      }
      from += depth * slice_rows;
      count -= depth;
      load_quads();
    };
    T sum{};
    const auto add_turn = [&] {
      KERF_UNROLL
      for (int j = 0; j < depth; ++j) add_product(sum, factors[j], elements[j]);
    };
    load_quads();
    load_turn();
    // The loop ends with its loads, or the compiler would put some off until others have come.
    KERF_KEEP_ROLLED
    while (count > 0) {
      add_turn();
      load_turn();
    }
    add_turn();
    return sum;
  }

  template <class Index>
  KERF_INLINE Sums dot(const Slice& slice, const Stretch& own, std::int64_t block) const {
    if constexpr (Width == 1) {
      return {{dot_with_vector<Index>(slice, own)}};
    } else {
      const Index* indices = format.indices_of<const Index>(slice);
      return product.dot(block, own.count, [&](int j) {
        return Term<T>{
            load_once(own.values + j * slice_rows),
            static_cast<unsigned>(own.base) + indices[Slices::index_at(slice, own.list, j)]};
      });
    }
  }

  /// Short rows leave a thread too little to load at once, so its waits must be short instead.
  KERF_INLINE void look_ahead(unsigned position) const {
    const unsigned later = position + ahead;
    if (later >= format.positions - slice_rows) return;
    if (prefetches_entries) {
      const Slice* slice = format.slices + later / slice_rows;
      const unsigned at = position % slice_rows * 128;
      if (at < (slice[1].first_strip - slice->first_strip) * (slice_rows * sizeof(T))) {
        prefetch(reinterpret_cast<const char*>(values + Slices::first_value(*slice, 0)) + at);
      }
      if (at < (slice[1].first_index - slice->first_index) * 16)
        prefetch(format.indices_of<char>(*slice) + at);
    }
    if (position % 16 != 0) return;
    // Further on than the entries, since finding those reads the slices.
    prefetch(format.slices +
             at_most(format.positions - 1, std::int64_t{later} + ahead) / slice_rows);
    prefetch(format.lanes + later);
    if (format.lists != nullptr) prefetch(format.lists + later);
    if (later < product.a.cols) prefetch(product.x + later);
  }

  struct Share {
    int row;  ///< Negative for none.
    Sums sums;
  };

  KERF_INLINE Share share_of(unsigned position, std::int64_t block, int part) const {
    const Slice slice = format.slices[position / slice_rows];
    const Lane lane = format.lanes[position];
    const unsigned row = position / largest_window * largest_window + lane.row;
    // No early return, which would make the loads above wait for each other.
    Stretch own{format.list_at(position), 0, lane.length == Lane::absent ? 0 : lane.length,
                values + Slices::first_value(slice, position),
                std::int64_t{static_cast<int>(slice.base)} + format.anchor_of(row)};
    if constexpr (form == Form::sharing) {
      const int quads = ceil_div(int{slice.strips}, 4);
      own.first = (part * quads >> sharing_shift) * 4;
      own.count = at_most(((part + 1) * quads >> sharing_shift) * 4, own.count) - own.first;
      own.values += own.first * slice_rows;
    }
    if (ahead != 0 && part == 0) look_ahead(position);
    return {lane.length != Lane::absent ? static_cast<int>(row) : -1,
            slice.index_bytes == 2 ? dot<std::uint16_t>(slice, own, block)
                                   : dot<std::uint32_t>(slice, own, block)};
  }

  KERF_INLINE void compute(unsigned position, std::int64_t block) const {
    if (position >= format.positions) return;
    const Share share = share_of(position, block, 0);
    if (share.row >= 0) product.write(share.row, block, share.sums);
  }

  /// Long rows make few and long-lived threads, whose last ones leave memory idle.
  KERF_INLINE void share_slice(const Team& team, unsigned slice) const {
    Sums* const parts = team.scratch<Sums>();
    PerThread<Share, most_sharing_threads> shares;
    team.each_thread([&](int thread) {
      shares[thread] =
          share_of(slice * slice_rows + (thread & (slice_rows - 1)), 0, thread / slice_rows);
      parts[thread] = shares[thread].sums;
    });
    team.barrier();
    team.each_thread([&](int thread) {
      Share& share = shares[thread];
      if (thread >= slice_rows || share.row < 0) return;
      KERF_KEEP_ROLLED
      for (int other = thread + slice_rows; other < team.threads(); other += slice_rows)
        share.sums = share.sums + parts[other];
      product.write(share.row, 0, share.sums);
    });
  }

  KERF_INLINE void compute_team(const Team& team) const {
    if (team.index() < long_rows.teams) return long_rows.compute(team, product);
    std::int64_t index = team.index() - long_rows.teams;
    if constexpr (form == Form::sharing) return share_slice(team, static_cast<unsigned>(index));
    const std::int64_t block = product.peel_block(index);
    team.each_thread([&](int thread) {
      const unsigned threads = team.threads();
      if constexpr (form == Form::once)
        return compute(static_cast<unsigned>(index) * threads + thread, block);
      unsigned first = static_cast<unsigned>(index) * passes * threads;
      KERF_KEEP_ROLLED
      for (unsigned pass = 0; pass < passes; ++pass, first += threads) {
        // The slices rotate, or the same warps would get each window's longest rows.
        compute(first + ((thread + pass * slice_rows) & (threads - 1)), block);
      }
    });
  }

  KERF_INLINE void operator()(const Team& team) const {
    compute_team(team);
    end_thread();
  }
};

}  // namespace kerf::sparse
