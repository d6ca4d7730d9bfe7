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

  Csr a;
  const T* x;
  T* y;
  std::int64_t x_column, y_row, y_column;  ///< Steps.
  unsigned x_row;
  std::int64_t columns, blocks;
  T alpha, beta;
  bool has_packs;  ///< Each whole block of a row of X is contiguous and aligned.

  static RowProduct of(const Problem& problem, const Operands& operands) {
    const bool by_rows = problem.is_row_major;
    const auto* x = static_cast<const T*>(operands.x);
    Csr a = problem.a;
    a.values = operands.values;
    return {a,
            x,
            static_cast<T*>(operands.y),
            by_rows ? 1 : problem.ldx,
            by_rows ? problem.ldy : 1,
            by_rows ? 1 : problem.ldy,
            static_cast<unsigned>(by_rows ? problem.ldx : 1),
            problem.columns,
            ceil_div(problem.columns, Width),
            factor_as<T>(operands.alpha),
            factor_as<T>(operands.beta),
            by_rows && is_pack_aligned<Width>(x) && is_pack_aligned<Width>(x + problem.ldx)};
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
      const T* const corner = x + block * Width * x_column;
      const int valid = at_most(Width, columns - block * Width);
      if (has_packs && valid == Width) {
        return dot(count, term, [&](unsigned row) {
          return load_aligned<Width>(corner + std::uint64_t{row} * x_row);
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

  KERF_INLINE void write(std::int64_t row, std::int64_t block, Sums sums) const {
    T* const corner = Width == 1 ? y + row : y + row * y_row + block * Width * y_column;
    const int valid = Width == 1 ? 1 : at_most(Width, columns - block * Width);
    KERF_UNROLL
    for (int i = 0; i < Width; ++i) {
      sums[i] = alpha * sums[i];
      if (is_nonzero(beta) && i < valid) add_product(sums[i], beta, corner[i * y_column]);
    }
    if (Width > 1 && y_column == 1) return store(corner, sums, valid);
    KERF_UNROLL
    for (int i = 0; i < Width; ++i) {
      if (i < valid) corner[i * y_column] = sums[i];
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
