#include "kernels/gemm/portable/staged_layout.hpp"

#include <algorithm>
#include <climits>

#include "kernels/gemm/split_k.hpp"
#include "kernels/integers.hpp"

namespace kerf::gemm {
namespace {

constexpr std::int64_t largest_small_side = 64;
const std::vector<std::int64_t> team_sizes{64, 128, most_staged_threads};
const std::vector<std::int64_t> scratch_budgets_kib{6, 13, 19, 27, 44};

/// Whether the config splits k over teams, as long_k's do and small's do not.
bool splits_k(const Config& config) { return config.contains("teams_per_unit"); }

/// Rows a whole, even number of packs apart meet in the same banks; an odd number spreads them.
int spread(int elements, int width) {
  return elements % (2 * width) == 0 ? elements + width : elements;
}

class Planner {
 public:
  Planner(const Problem& problem, const Config& config, const Device& device)
      : problem_(problem),
        config_(config),
        device_(device),
        width_(16 / size_of(problem.type)),
        is_padded_(config.at("pad") != 0),
        budget_(static_cast<int>(config.at("scratch_kib") << 10) / size_of(problem.type)) {}

  StagedLayout plan() {
    cut_blocks();
    const int tiles = layout_.tiles_m * layout_.tiles_n;
    const int spare = static_cast<int>(config_.at("threads")) / tiles;
    if (splits_k(config_)) {
      share_k(spare);
    } else {
      share_batch(spare);
    }
    const int copies = layout_.matrices * layout_.lanes;
    layout_.c = place(layout_.block_m, layout_.block_n, true, 16 / size_of_sum(problem_.type));
    layout_.b_start = round_up(layout_.matrices * layout_.a.slot, width_);
    layout_.threads = round_up(tiles * copies, device_.warp_width);
    layout_.scratch_bytes =
        std::max((layout_.b_start + layout_.matrices * layout_.b.slot) * size_of(problem_.type),
                 copies * layout_.c.slot * size_of_sum(problem_.type));
    layout_.teams = layout_.blocks_m * layout_.blocks_n * layout_.slices *
                    ceil_div(problem_.batch, layout_.matrices);
    return layout_;
  }

 private:
  /// The shorter side stays whole; the longer is cut to what the remaining threads cover.
  void cut_blocks() {
    const auto cut = [&](std::int64_t size, std::int64_t tile, std::int64_t threads) {
      const std::int64_t covered = tile * threads;
      if (size <= covered) return static_cast<int>(size);
      return static_cast<int>(covered >= width_ ? covered / width_ * width_ : covered);
    };
    const std::int64_t threads = config_.at("threads");
    const std::int64_t tile_m = config_.at("thread_m");
    const std::int64_t tile_n = config_.at("thread_n");
    const bool is_tall = problem_.m >= problem_.n;
    layout_.block_m =
        cut(problem_.m, tile_m, threads / (is_tall ? ceil_div(problem_.n, tile_n) : 1));
    layout_.block_n =
        cut(problem_.n, tile_n, threads / (is_tall ? 1 : ceil_div(problem_.m, tile_m)));
    layout_.tiles_m = ceil_div(layout_.block_m, static_cast<int>(tile_m));
    layout_.tiles_n = ceil_div(layout_.block_n, static_cast<int>(tile_n));
    layout_.blocks_m = ceil_div(problem_.m, layout_.block_m);
    layout_.blocks_n = ceil_div(problem_.n, layout_.block_n);
  }

  [[nodiscard]] Placement place(int inner, int lines, bool pads_lines, int width) const {
    const int pitch = is_padded_ && pads_lines ? spread(inner, width) : inner;
    return {pitch, is_padded_ ? spread(pitch * lines, width) : pitch * lines};
  }

  /// Sets the depth, and returns the elements that one A and one B then take. Threads differ in
  /// their outer index, so only operands that are contiguous in k need their columns spread.
  int set_depth(int depth) {
    const auto place_input = [&](int outer, bool is_k_contiguous) {
      return is_k_contiguous ? place(depth, outer, true, width_)
                             : place(outer, depth, false, width_);
    };
    layout_.depth = depth;
    layout_.a = place_input(layout_.block_m, problem_.trans_a != Op::none);
    layout_.b = place_input(layout_.block_n, problem_.trans_b == Op::none);
    return layout_.a.slot + layout_.b.slot;
  }

  /// The deepest multiple of `step` within the budget, but at least one step.
  int deepest(int step) {
    int depth = std::max(budget_ / (layout_.block_m + layout_.block_n) / step, 1) * step;
    while (depth > step && set_depth(depth) > budget_) depth -= step;
    return depth;
  }

  void share_batch(int spare) {
    const std::int64_t steps = ceil_div(problem_.k, deepest(width_));
    const int per_matrix = set_depth(
        static_cast<int>(at_most(problem_.k, round_up(ceil_div(problem_.k, steps), width_))));
    if (steps > 1) return;
    const int matrices = std::max(std::min(spare, budget_ / per_matrix), 1);
    // Whole packs for each team keep the next team's first matrix aligned.
    layout_.matrices =
        at_most(matrices >= 2 * width_ ? matrices / width_ * width_ : matrices, problem_.batch);
  }

  void share_k(int spare) {
    // Whole 128-byte lines from each column, so that no line is fetched by two teams.
    set_depth(at_most(deepest(8 * width_), problem_.k));
    layout_.lanes = std::min(spare, layout_.depth);
    const std::int64_t teams = config_.at("teams_per_unit") * device_.model.compute_units;
    const std::int64_t blocks = layout_.blocks_m * layout_.blocks_n * problem_.batch;
    layout_.slices =
        static_cast<int>(std::min(ceil_div(teams, blocks), ceil_div(problem_.k, layout_.depth)));
  }

  const Problem& problem_;
  const Config& config_;
  const Device& device_;
  int width_;
  bool is_padded_;
  int budget_;
  StagedLayout layout_;
};

/// Products computed for each one that is kept, plus the loads from scratch that feed them.
double tile_cost(const Problem& problem, const Config& tile) {
  const auto m = static_cast<double>(tile.at("thread_m"));
  const auto n = static_cast<double>(tile.at("thread_n"));
  const auto tiles = static_cast<double>(ceil_div(problem.m, tile.at("thread_m")) *
                                         ceil_div(problem.n, tile.at("thread_n")));
  return tiles * (m * n + 2 * (m + n));
}

Space staged_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles) {
  const auto layout = [=](const Config& config) { return staged_layout(problem, config, device); };
  Space space;
  space.axis(tiles).axis("threads", team_sizes).axis("scratch_kib", scratch_budgets_kib);
  space.axis("pad", {0, 1});
  space.require("m or n of at most 64", std::min(problem.m, problem.n) <= largest_small_side);
  space.require("more team scratch than the device has", [=](const Config& config) {
    return layout(config).scratch_bytes <= device.scratch_bytes;
  });
  space.require("fewer than 2^31 teams",
                [=](const Config& config) { return layout(config).teams <= INT_MAX; });

  double least_cost = 1e300;
  for (const Config& tile : tiles) least_cost = std::min(least_cost, tile_cost(problem, tile));
  // Tiles that overhang the matrix, or are tiny beside it, waste arithmetic or scratch bandwidth.
  space.prefer([=](const Config& config) {
    return tile_cost(problem, config) <= (device.is_gpu ? 1.55 : 1.1) * least_cost;
  });
  // A config whose next smaller setting gives the same layout would be timed twice.
  const auto differs_from_smaller = [=](const char* name, const std::vector<std::int64_t>& values) {
    return [=](const Config& config) {
      const auto value = std::find(values.begin(), values.end(), config.at(name));
      if (value == values.begin()) return true;
      Config smaller = config;
      smaller[name] = *(value - 1);
      return layout(smaller) != layout(config);
    };
  };
  space.prefer(differs_from_smaller("threads", team_sizes));
  space.prefer(differs_from_smaller("scratch_kib", scratch_budgets_kib));
  space.prefer(differs_from_smaller("pad", {0, 1}));
  // A CPU has no banks to spread over, and one core plays the whole team.
  space.prefer([=](const Config& config) {
    return device.is_gpu || (config.at("pad") == 0 && config.at("threads") == team_sizes.front());
  });
  return space;
}

}  // namespace

StagedLayout staged_layout(const Problem& problem, const Config& config, const Device& device) {
  return Planner(problem, config, device).plan();
}

Space small_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles) {
  Space space = staged_space(problem, device, tiles);
  // One team walks all of k, so a long k needs a batch to fill the device.
  space.prefer(problem.k <= 256 || problem.batch >= device.model.compute_units);
  // Thin steps through k spend their time at barriers.
  space.prefer([=](const Config& config) {
    return staged_layout(problem, config, device).depth >= std::min<std::int64_t>(problem.k, 16);
  });
  return space;
}

Space long_k_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles) {
  const auto layout = [=](const Config& config) { return staged_layout(problem, config, device); };
  Space space = staged_space(problem, device, tiles);
  space.axis("teams_per_unit", {1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64});
  space.require("a smaller workspace",
                [=](const Config& config) { return SplitK::fits(problem, layout(config).slices); });
  space.prefer(problem.k > 256 && std::max(problem.m, problem.n) <= 2 * largest_small_side);
  // Columns a power of two apart always meet in one bank, so leaving them unpadded loses.
  space.prefer([=](const Config& config) {
    Config padded = config;
    padded["pad"] = 1;
    return !device.is_gpu || layout(padded) == layout(config);
  });
  // Teams hide each other's loads, so their scratch should fill most of a compute unit's.
  space.prefer([=](const Config& config) {
    const std::int64_t teams = config.at("teams_per_unit");
    if (!device.is_gpu) return teams == 1;
    const StagedLayout planned = layout(config);
    const std::int64_t bytes = teams * planned.scratch_bytes;
    // A short k or a large batch leaves nothing for more teams to change.
    if (planned.slices == 1 || planned.slices == ceil_div(problem.k, planned.depth)) {
      return teams == 4;
    }
    const bool fills_once = 2 * bytes >= device.unit_scratch_bytes &&
                            bytes <= device.unit_scratch_bytes && teams * planned.threads <= 2048;
    // Many short teams even out units of unequal speed, but each leaves a C to be added.
    return fills_once || (teams >= 16 && problem.m * problem.n <= 256);
  });
  return space;
}

}  // namespace kerf::gemm
