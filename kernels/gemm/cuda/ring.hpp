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
  int cluster = 1;  ///< The teams that fill each other's rings.

  [[nodiscard]] KERF_DEVICE Barrier full(int stage) const { return {barriers + 16 * stage}; }
  [[nodiscard]] KERF_DEVICE Barrier empty(int stage) const { return {barriers + 16 * stage + 8}; }

  /// By the whole team. A stage is free once `readers` warps of each team have arrived at its
  /// `empty`.
  KERF_DEVICE void start(int readers) const {
    // A warp's lanes start their barriers one after another, so four warps share the work.
    if (const unsigned stage = threadIdx.x % 32 * 4 + threadIdx.x / 32;
        threadIdx.x < 128 && stage < stages) {
      full(stage).start(1);
      empty(stage).start(readers * cluster);
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    __syncthreads();
    if (cluster > 1) sync_cluster();
  }

  /// Waits until the next stage is full, and returns its number.
  KERF_DEVICE int take(Stage& next) const {
    const int stage = next.index;
    full(stage).wait(next.parity);
    advance(next, 1);
    return stage;
  }

  /// By each reading warp, in every team of its cluster.
  KERF_DEVICE void release(int stage) const {
    if (lane_index() < cluster) empty(stage).arrive_at(lane_index());
  }

  /// By the first 2 or 4 `warps` of a group, which take turns: one alone is too slow for small
  /// stages. Each step of the worker's pieces fills `planes` stages, by `load(place, step, plane,
  /// stage)`.
  template <class Load>
  KERF_DEVICE void fill(const Schedule& schedule, int worker, int warps, int planes,
                        int stage_bytes, const Load& load) const {
    Filler filler = filler_among(warps);
    if (filler.ahead >= filler.warps) return;
    Pieces pieces(schedule, worker);
    for (Piece piece; pieces.next(schedule, piece);) {
      const TilePlace place = schedule.place_of(piece.tile);
      await_earlier_kernel();
      take_turns(filler, piece.first * planes, piece.end * planes, stage_bytes,
                 [&](int turn, int stage) { load(place, turn / planes, turn % planes, stage); });
    }
    drain(filler);
  }

  /// Likewise for a single tile, by `load(step, stage)`.
  template <class Load>
  KERF_DEVICE void fill(int steps, int stage_bytes, const Load& load) const {
    Filler filler = filler_among(4);
    if (filler.ahead >= filler.warps) return;
    take_turns(filler, 0, steps, stage_bytes, load);
    drain(filler);
  }

 private:
  struct Filler {
    int warps;
    int ahead;  ///< The turns of other warps before its next.
    Stage next{ahead, 1};
  };

  /// A parity tells only the last two rounds apart, so no warp may get a whole round ahead.
  KERF_DEVICE Filler filler_among(int warps) const {
    return {stages < warps ? 2 : warps, uniform(static_cast<int>(threadIdx.x / 32 % 4))};
  }

  template <class Load>
  KERF_DEVICE void take_turns(Filler& filler, int first, int end, int stage_bytes,
                              const Load& load) const {
    Stage& next = filler.next;
    int turn = first + filler.ahead;
    KERF_KEEP_ROLLED
    for (; turn < end; turn += filler.warps, advance(next, filler.warps)) {
      empty(next.index).wait(next.parity);
      if (is_elected()) {
        full(next.index).arrive_and_expect(stage_bytes);
        load(turn, next.index);
      }
    }
    filler.ahead = turn - end;
  }

  /// No team may end while another's arrival at its barriers is on the way. A relaxed barrier of
  /// the cluster can overtake that arrival, so each is awaited.
  KERF_DEVICE void drain(Filler& filler) const {
    if (cluster == 1) return;
    KERF_KEEP_ROLLED
    for (int turn = filler.ahead; turn < stages; turn += filler.warps) {
      empty(filler.next.index).wait(filler.next.parity);
      advance(filler.next, filler.warps);
    }
  }

  KERF_DEVICE void advance(Stage& stage, int steps) const {
    stage.index += steps;
    if (stage.index >= stages) stage = {stage.index - stages, stage.parity ^ 1};
  }
};

}  // namespace kerf::gemm::hopper
