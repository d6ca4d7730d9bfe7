#pragma once

#include "kernels/transpose/portable/copy_list.hpp"

namespace kerf::transpose {

/// Messages are whole units, so that MPI's 32-bit counts reach 512 GiB.
inline constexpr int unit_bytes = 256;

struct Message {
  int peer;
  std::int64_t offset, bytes;  ///< Within the workspace.
};

/// A part of a step that is packed, sent and unpacked as one.
struct Round {
  CopyList pack, unpack;
  std::vector<Message> sends, receives;
};

/// A step as messages in a workspace, and copies that need none.
struct Packing {
  std::vector<Round> rounds;
  CopyList direct;
  std::int64_t workspace_bytes = 0;
};

/// One for each of the problem's steps. The boxes for peers that `is_direct` are not packed.
std::vector<Packing> pack_steps(const Problem& problem, const Config& config,
                                const std::function<bool(int peer)>& is_direct);

/// A rank's own boxes can go straight to their places unless that would overwrite their sources.
std::vector<Packing> pack_for_others(const Problem& problem, const Config& config);

std::int64_t workspace_bytes(const std::vector<Packing>& steps);

/// The process grids alone.
Space grid_space(const Problem& problem);

/// The process grid, and the tiles.
Space distributed_space(const Problem& problem, const Device& device, bool is_brief);

}  // namespace kerf::transpose
