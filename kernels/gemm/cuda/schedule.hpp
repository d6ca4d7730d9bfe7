#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/integers.hpp"

// How resident workers divide a product. Each takes whole tiles while there are enough for all.
// The steps along k of the last tiles are then laid end to end and cut into equal stretches, which
// gives split-K if the workers are a multiple of those tiles, and stream-K if not.
namespace kerf::gemm {

/// Some of one tile's steps.
struct Piece {
  int tile, first, end;
};

/// Counted in tiles.
struct TilePlace {
  int row, column, matrix;
};

struct Schedule {
  unsigned tiles_m, tiles_n;
  unsigned band;  ///< The rows of tiles that are walked together, to share panels in the cache.
  int steps;      ///< Of each tile.
  int workers;
  int whole_tiles, shared_tiles;
  int sharers;       ///< The first workers, which take the stretches.
  int share, extra;  ///< A stretch has `share` steps, and the first `extra` have one more.
  void* partial_sums;
  unsigned* arrivals;  ///< Zero between runs.

  [[nodiscard]] KERF_ANYWHERE int start_of(int worker) const {
    return at_most(sharers, worker) * share + at_most(extra, worker);
  }

  [[nodiscard]] KERF_ANYWHERE int owner_of(unsigned step) const {
    const bool is_longer = step < static_cast<unsigned>(extra * (share + 1));
    return static_cast<int>((is_longer ? step : step - extra) / (share + (is_longer ? 1 : 0)));
  }

  [[nodiscard]] KERF_ANYWHERE TilePlace place_of(unsigned tile) const {
    unsigned which = peel(tile, tiles_m * tiles_n);
    unsigned column = peel(which, band * tiles_n);
    const unsigned row = which * band + peel(column, at_most(band, tiles_m - which * band));
    // Every other band runs backwards, and so starts with the panels that the last one ended on.
    return {static_cast<int>(row), static_cast<int>(which % 2 == 0 ? column : tiles_n - 1 - column),
            static_cast<int>(tile)};
  }
};

/// One worker's pieces, in order.
class Pieces {
 public:
  KERF_ANYWHERE Pieces(const Schedule& schedule, int worker)
      : tile_(worker), step_(schedule.start_of(worker)), end_(schedule.start_of(worker + 1)) {}

  KERF_ANYWHERE bool next(const Schedule& schedule, Piece& piece) {
    if (tile_ < schedule.whole_tiles) {
      piece = {tile_, 0, schedule.steps};
      tile_ += schedule.workers;
      return true;
    }
    if (step_ == end_) return false;
    auto tile = static_cast<unsigned>(step_);
    piece.first = static_cast<int>(peel(tile, schedule.steps));
    piece.tile = schedule.whole_tiles + static_cast<int>(tile);
    piece.end = at_most(schedule.steps, piece.first + (end_ - step_));
    step_ += piece.end - piece.first;
    return true;
  }

 private:
  int tile_, step_, end_;
};

/// What one worker computes at a time, and how many workers a device holds.
struct Workforce {
  std::int64_t tile_m, tile_n, tile_k;
  std::int64_t workers;
};

/// Without a workspace. The config's `split_k` is the most workers that share a tile; with
/// `stream_k`, all workers share the last tiles.
Schedule schedule_of(const Problem& problem, const Config& config, const Workforce& workforce);

/// Gives the schedule its workspace, for tiles of `tile_bytes` that are joined in `parts`.
Buffer equip(Schedule& schedule, std::int64_t tile_bytes, int parts, const Queue& queue);

/// Adds `split_k` and `stream_k`, and their rules.
void add_schedule_axis(Space& space, const Problem& problem,
                       const std::function<Workforce(const Config&)>& workforce_of);

}  // namespace kerf::gemm
