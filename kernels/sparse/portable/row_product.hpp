#pragma once

#include "kernels/portable/group.hpp"
#include "kernels/sparse/variant.hpp"

namespace kerf::sparse {

template <class T>
struct Term {
  T value;
  unsigned column;
};

/// The operands as kernels see them. A thread computes one block of `Width` columns of a row of
/// Y, and loads `Depth` entries of A before it uses any, to keep memory busy. Width 1 is for a
/// single contiguous column, and spends no arithmetic on steps.
template <class T, int Width, int Depth>
struct RowProduct {
  using Sums = Pack<T, Width>;
  /// The columns of a block that move in one access.
  static constexpr int run = built_for_gpu ? at_most(Width, pack_width<T>) : Width;

  Csr a;
  const T* x;
  T* y;
  std::int64_t x_column, y_row, y_column;  ///< Steps.
  unsigned x_row;
  std::int64_t columns, blocks;
  T alpha, beta;
  bool has_packs = false;  ///< Each whole run of a row of X is contiguous and aligned.
  int block_step = Width, run_step = run;  ///< In columns.

  static RowProduct of(const Problem& problem, const Operands& operands) {
    const bool by_rows = problem.is_row_major;
    RowProduct product{.a = problem.a,
                       .x = static_cast<const T*>(operands.x),
                       .y = static_cast<T*>(operands.y),
                       .x_column = problem.ldx,
                       .y_row = by_rows ? problem.ldy : 1,
                       .y_column = by_rows ? 1 : problem.ldy,
                       .x_row = 1,
                       .columns = problem.columns,
                       .blocks = ceil_div(problem.columns, Width),
                       .alpha = factor_as<T>(operands.alpha),
                       .beta = factor_as<T>(operands.beta)};
    product.a.values = operands.values;
    if (by_rows) product.read_by_rows(product.x, problem.ldx);
    return product;
  }

  void read_by_rows(const T* rows_of_x, std::int64_t step) {
    x = rows_of_x;
    x_column = 1;
    x_row = static_cast<unsigned>(step);
    has_packs = is_pack_aligned<Width>(x) && is_pack_aligned<Width>(x + step);
  }

  /// Deals a row's runs round its blocks. Where neighbouring threads have a row's blocks, each of
  /// their accesses then takes whole sectors, and half the turns in the first-level cache.
  [[nodiscard]] KERF_INLINE RowProduct interleaved() const {
    RowProduct dealt = *this;
    if (run == Width || !has_packs || columns % Width != 0) return dealt;
    dealt.block_step = run;
    dealt.run_step = static_cast<int>(blocks) * run;
    return dealt;
  }

  /// Splits the block off a linear index.
  KERF_INLINE std::int64_t peel_block(std::int64_t& index) const {
    return Width == 1 || blocks == 1 ? 0 : peel(index, blocks);
  }

  /// The sum over `term(0)` to `term(count - 1)` of its value times its row of X.
  template <class TermAt>
  KERF_INLINE Sums dot(std::int64_t block, int count, const TermAt& term) const {
    if constexpr (Width == 1) {
      return dot(count, term, [&](unsigned row) { return Sums{{x[row]}}; });
    } else {
      const T* const corner = x + block * block_step * x_column;
      const int valid = at_most(Width, columns - block * Width);
      if (has_packs && valid == Width) {
        return dot(count, term, [&](unsigned row) {
          const T* const first = corner + std::uint64_t{row} * x_row;
          Runs runs;
          KERF_UNROLL
          for (int i = 0; i < Width / run; ++i) runs[i] = load_aligned<run>(first + i * run_step);
          return bit_cast<Sums>(runs);
        });
      }
      return dot(count, term, [&](unsigned row) {
        const T* next = corner + std::uint64_t{row} * x_row;
        Sums pack;
        KERF_UNROLL
        for (int i = 0; i < Width; ++i, next += x_column) pack[i] = i < valid ? *next : T{};
        return pack;
      });
    }
  }

  KERF_INLINE void write(std::int64_t row, std::int64_t block, const Sums& sums) const {
    if constexpr (Width == 1) {
      write_run(y + row, sums, 1);
    } else {
      T* const corner = y + row * y_row + block * block_step * y_column;
      const int valid = at_most(Width, columns - block * Width);
      const auto runs = bit_cast<Runs>(sums);
      KERF_UNROLL
      for (int i = 0; i < Width / run; ++i)
        write_run(corner + i * run_step * y_column, runs[i], valid - i * run);
    }
  }

  /// Straight from the caller's CSR, the lanes taking its entries in turn.
  KERF_INLINE void compute(const Group& group, std::int64_t row, std::int64_t block) const {
    const std::int64_t first = a.offsets[row];
    const Sums sums = group.sum([&](int lane) {
      const T* values = static_cast<const T*>(a.values) + first + lane;
      const std::int32_t* indices = a.columns + first + lane;
      return dot(block, group.share_of(a.length_of(row), lane), [&](unsigned turn) {
        const unsigned at = turn * group.lanes();
        return Term<T>{values[at], static_cast<unsigned>(indices[at])};
      });
    });
    if (group.is_leader()) write(row, block, sums);
  }

 private:
  using Runs = Pack<Pack<T, run>, Width / run>;

  KERF_INLINE void write_run(T* to, Pack<T, run> sums, int valid) const {
    KERF_UNROLL
    for (int i = 0; i < run; ++i) {
      sums[i] = alpha * sums[i];
      if (is_nonzero(beta) && i < valid) add_product(sums[i], beta, to[i * y_column]);
    }
    if (run > 1 && y_column == 1) return store(to, sums, valid);
    KERF_UNROLL
    for (int i = 0; i < run; ++i) {
      if (i < valid) to[i * y_column] = sums[i];
    }
  }

  template <class TermAt, class RowOfX>
  KERF_INLINE static Sums dot(int count, const TermAt& term, const RowOfX& row_of_x) {
    Sums sums{};
    KERF_KEEP_ROLLED
    for (int first = 0; first < count; first += Depth) {
      Term<T> terms[Depth];
      Sums rows[Depth];
      KERF_UNROLL
      for (int j = 0; j < Depth; ++j) terms[j] = first + j < count ? term(first + j) : Term<T>{};
      KERF_UNROLL
      for (int j = 0; j < Depth; ++j)
        rows[j] = first + j < count ? row_of_x(terms[j].column) : Sums{};
      KERF_UNROLL
      for (int j = 0; j < Depth; ++j) {
        KERF_UNROLL
        for (int i = 0; i < Width; ++i) add_product(sums[i], terms[j].value, rows[j][i]);
      }
    }
    return sums;
  }
};

/// The fallback part: rows that a kernel's own scheme leaves out, a group of the most lanes for
/// each. They take a launch's first teams, so that the longest work starts earliest.
struct LongRows {
  const std::int32_t* rows;
  std::int64_t items;
  int teams;

  static LongRows of(const Buffer& rows, std::int64_t blocks, int threads) {
    const std::int64_t items = rows.bytes() / 4 * blocks;
    return {rows.data<const std::int32_t>(), items,
            static_cast<int>(ceil_div(items, threads / most_lanes))};
  }

  template <class Product>
  KERF_INLINE void compute(const Team& team, const Product& product) const {
    each_group(team, most_lanes, [&](const Group& group, int index) {
      std::int64_t item = std::int64_t{team.index()} * (team.threads() / most_lanes) + index;
      if (item >= items) return;
      const std::int64_t block = product.peel_block(item);
      product.compute(group, rows[item], block);
    });
  }
};

/// What every kernel of row products needs, given its `width` and `threads`.
inline void require_row_products(Space& space, const Problem& problem) {
  space.require("rows of X fewer than 2^32 elements apart",
                !problem.is_row_major || problem.ldx <= UINT_MAX);
  space.require("a width of 1 just for a single contiguous column", [=](const Config& config) {
    return (config.at("width") == 1) == problem.is_vector();
  });
  space.require("fewer than 2^31 teams, should every row take the most lanes",
                [=](const Config& config) {
                  const std::int64_t row_teams =
                      2 * ceil_div(problem.a.rows, config.at("threads") / most_lanes) + 4;
                  return static_cast<double>(row_teams) *
                             static_cast<double>(ceil_div(problem.columns, config.at("width"))) <
                         INT_MAX;
                });
}

}  // namespace kerf::sparse
