#pragma once

#include "kernels/gemm/cuda/ring.hpp"
#include "kernels/gemm/cuda/wgmma_instructions.hpp"
#include "kernels/gemm/cuda/wgmma_kernels.hpp"

// The multiplying groups' work, as both wgmma kernels do it.
namespace kerf::gemm::wgmma {

/// The copy engine must first fetch its maps, and memory would idle meanwhile. So the groups ask
/// for the first `Lines` of [first, end) along k, in `rows` rows from `top`.
template <int Lines>
KERF_DEVICE void take_head_start(const HeadStart& head, int groups, int top, int rows, int first,
                                 int end) {
  const int thread = static_cast<int>(threadIdx.x) - group_threads;
  const int line = first + thread % Lines;
  if (line >= end) return;
  KERF_KEEP_ROLLED
  for (int row = top + thread / Lines; row < min(top + rows, head.rows);
       row += groups * group_threads / Lines)
    prefetch(head.a + row * head.row_bytes + std::int64_t{line} * line_bytes);
}

/// Starts the products of one line along k.
template <class T, bool AByK, bool BByK, class Sums>
KERF_DEVICE void start_line(Sums& sums, unsigned a, unsigned b, bool adds) {
  KERF_UNROLL
  for (int k = 0; k < line_elements; k += 16)
    start_product<T, AByK, BByK>(sums, describe<AByK>(a, k), describe<BByK>(b, k), adds || k > 0);
}

/// Sums the products that `start(stage)` starts, over the ring's next `steps` stages.
template <class Sums, class Start>
KERF_DEVICE void accumulate_through(const hopper::Ring& ring, hopper::Stage& next, int steps,
                                    Sums& sums, const Start& start) {
  int previous = 0;
  sums.clear();
  pin(sums);
  KERF_KEEP_ROLLED
  for (int step = 0; step < steps; ++step) {
    const int stage = ring.take(next);
    begin_products();
    start(stage);
    commit_products();
    await_products<1>();
    if (step > 0) ring.release(previous);
    previous = stage;
  }
  await_products<0>();
  pin(sums);
  ring.release(previous);
}

/// The 16 columns from `first`, as four blocks of 8 x 8 for shared memory.
template <class T, class Sums>
KERF_DEVICE uint4 narrow_blocks(const Sums& sums, int first) {
  const auto& left = sums.at[0][first / 8];
  const auto& right = sums.at[0][first / 8 + 1];
  return {narrow_pair<T>(left[0], left[1]), narrow_pair<T>(left[2], left[3]),
          narrow_pair<T>(right[0], right[1]), narrow_pair<T>(right[2], right[3])};
}

}  // namespace kerf::gemm::wgmma
