#pragma once

#include "kernels/gemm/cuda/hopper.hpp"

namespace kerf::gemm::hopper {

/// A place in a Ring.
struct Stage {
  int index = 0;
  int parity = 0;
};

/// Stages of shared memory that the copy engine fills and warps empty, each with two barriers.
struct Ring {
  unsigned barriers;
  int stages;

  [[nodiscard]] KERF_DEVICE Barrier full(int stage) const { return {barriers + 16 * stage}; }
  [[nodiscard]] KERF_DEVICE Barrier empty(int stage) const { return {barriers + 16 * stage + 8}; }

  /// By the whole team. A stage is free once `readers` warps have arrived at its `empty`.
  KERF_DEVICE void start(int readers) const {
    if (threadIdx.x < stages) {
      full(threadIdx.x).start(1);
      empty(threadIdx.x).start(readers);
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    __syncthreads();
  }

  /// Waits until the next stage is full, and returns its number.
  KERF_DEVICE int take(Stage& next) const {
    const int stage = next.index;
    full(stage).wait(next.parity);
    advance(next, 1);
    return stage;
  }

  /// By the first 2 or 4 `warps` of a group, which take turns: one alone is too slow for small
  /// stages. Each step of the worker's pieces fills `planes` stages, by `load(place, step, plane,
  /// stage)`.
  template <class Load>
  KERF_DEVICE void fill(const Schedule& schedule, int worker, int warps, int planes,
                        int stage_bytes, const Load& load) const {
    // A parity tells only the last two rounds apart, so no warp may get a whole round ahead.
    if (stages < warps) warps = 2;
    int ahead = uniform(static_cast<int>(threadIdx.x / 32 % 4));
    if (ahead >= warps) return;
    Stage next{ahead, 1};
    Pieces pieces(schedule, worker);
    for (Piece piece; pieces.next(schedule, piece);) {
      const TilePlace place = schedule.place_of(piece.tile);
      await_earlier_kernel();
      int turn = piece.first * planes + ahead;
      KERF_KEEP_ROLLED
      for (; turn < piece.end * planes; turn += warps, advance(next, warps)) {
        empty(next.index).wait(next.parity);
        if (is_elected()) {
          full(next.index).arrive_and_expect(stage_bytes);
          load(place, turn / planes, turn % planes, next.index);
        }
      }
      ahead = turn - piece.end * planes;
    }
  }

 private:
  KERF_DEVICE void advance(Stage& stage, int steps) const {
    stage.index += steps;
    if (stage.index >= stages) stage = {stage.index - stages, stage.parity ^ 1};
  }
};

}  // namespace kerf::gemm::hopper
