#pragma once

#include <cuda.h>

#include <vector>

#include "kernels/gemm/cuda/result.hpp"
#include "kernels/gemm/cuda/schedule.hpp"

// What the host knows of the wgmma kernels. Shared memory holds swizzled lines of 64 elements of
// 16 bits, and a panel has as many lines as its tile has rows or columns, whatever its transpose.
namespace kerf::gemm::wgmma {

inline constexpr int line_elements = 64;
inline constexpr int line_bytes = 128;
inline constexpr int group_rows = 64;  ///< Of C, for each group of four multiplying warps.
inline constexpr int group_threads = 128;
inline constexpr int most_stages = 16;

/// No store of C may reach past its tile.
KERF_ANYWHERE constexpr int c_box_columns(int tile_n) { return at_most(64, tile_n & -tile_n); }

struct Panels {
  int is_k_contiguous;
  int lines;      ///< That each team of those which share a panel loads for them all.
  int box_lines;  ///< That one copy moves.
  int is_batched;
};

/// A where its rows run along k, for asking for their first lines before the ring is set up.
struct HeadStart {
  const char* a;
  std::int64_t row_bytes;
  int rows;  ///< Zero for none.

  static HeadStart of(const Problem& p) {
    const bool applies = p.trans_a != Op::none && p.batch == 1;
    return {nullptr, 2 * p.lda, applies ? static_cast<int>(p.m) : 0};
  }
};

struct Arguments {
  CUtensorMap a_map, b_map, c_map;
  Panels a, b;
  HeadStart head;
  Result c;
  Schedule schedule;  ///< Its workers are clusters.
  int groups, stages, cluster_m, cluster_n;
  int staged_columns;  ///< Of a group's part of C, that shared memory holds at once. May be 0.
  int has_c_map;
  int lends_c;  ///< Without that map, spare warps do the copy engine's work. Needs all C staged.
};

struct Kernel {
  const void* function;
  int tile_n;
};

/// Those for f32 multiply three planes of bf16 for each input.
std::vector<Kernel> kernels(Scalar type);

}  // namespace kerf::gemm::wgmma
