#pragma once

#include "kernels/gemm/variant.hpp"

// How the staged kernel cuts a problem into teams, and lays a team's share out in scratch.
namespace kerf::gemm {

inline constexpr int most_staged_threads = 256;

/// In elements: from one stored column to the next, and from one matrix to the next.
struct Placement {
  int pitch = 0;
  int slot = 0;

  bool operator==(const Placement&) const = default;
};

struct StagedLayout {
  int block_m = 0, block_n = 0;  ///< The part of each C that a team computes.
  int tiles_m = 0, tiles_n = 0;  ///< The threads that cover a block.
  int matrices = 1;              ///< Matrices that a team computes side by side, or
  int lanes = 1;                 ///< groups of threads that take turns along k; never both.
  int depth = 0;                 ///< How much of k is in scratch at a time.
  int slices = 1;                ///< Teams that take turns along k.
  Placement a, b, c;
  int b_start = 0;  ///< A is at the start of scratch. C later takes the place of both.
  int threads = 0;
  std::int64_t scratch_bytes = 0;
  std::int64_t blocks_m = 0, blocks_n = 0, teams = 0;

  bool operator==(const StagedLayout&) const = default;
};

/// For a config that one of the spaces below allows.
StagedLayout staged_layout(const Problem& problem, const Config& config, const Device& device);

/// Many small matrices, or one with a small side: teams take whole matrices, or blocks along
/// the long side. `tiles` are the compiled register tiles.
Space small_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles);

/// A small C from a long k: all teams share the sum.
Space long_k_space(const Problem& problem, const Device& device, const std::vector<Config>& tiles);

}  // namespace kerf::gemm
