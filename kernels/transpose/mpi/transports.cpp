#include "kernels/transpose/mpi/courier.hpp"

namespace kerf::transpose {
namespace {

bool never(int /*peer*/) { return false; }

/// The ranks that one step mixes: a column or a row of the process grid, or all for a halo.
struct Group {
  Comm comm;
  std::vector<int> members;

  Group(const Problem& problem, int rows, std::array<int, 2> step) {
    const auto colour_of = [&](int rank) {
      return problem.kind == Kind::halo ? 0 : step[0] + step[1] == 1 ? rank / rows : rank % rows;
    };
    const int colour = colour_of(problem.team->rank());
    comm = split(problem.team->comm(), colour);
    for (int rank = 0; rank < problem.ranks; ++rank) {
      if (colour_of(rank) == colour) members.push_back(rank);
    }
  }
};

Plan plan_all_to_all(const Problem& problem, const Config& config, const Queue& /*queue*/) {
  const Courier courier(problem.team, pack_steps(problem, config, never), false);
  std::vector<Group> groups;
  for (const auto& step : problem.steps()) groups.emplace_back(problem, process_rows(config), step);
  return [=](int step, const void* from, void* to) {
    courier.send_all_to_all(step, from, to, *groups[step].comm, groups[step].members);
  };
}

Plan plan_pairs(const Problem& problem, const Config& config, const Queue& /*queue*/) {
  return [courier = Courier(problem.team, pack_for_others(problem, config), false)](
             int step, const void* from, void* to) {
    courier.send_in_pairs(step, from, to);
    courier.step(step).direct(from, to);
  };
}

Plan plan_peer_copy(const Problem& problem, const Config& config, const Queue& /*queue*/) {
  return [courier = Courier(problem.team, pack_steps(problem, config, never), true)](
             int step, const void* from, void* to) { courier.send_in_pairs(step, from, to); };
}

/// One kernel writes into the arrays of the node's ranks, and MPI serves the other nodes. Where
/// the targets are not one shared array on all ranks, it packs and copies instead.
Plan plan_peer(const Problem& problem, const Config& config, const Queue& queue) {
  const std::shared_ptr<Ranks> ranks = problem.team;
  const Courier far(
      ranks, pack_steps(problem, config, [&](int peer) { return ranks->is_near(peer); }), false);
  const Plan packed = plan_peer_copy(problem, config, queue);
  return [=](int step, const void* from, void* to) {
    const auto array = ranks->shared_at(to);
    const std::int64_t id = array ? array->id : 0;
    std::array extremes{id, -id};
    // Once all have passed this, no rank still reads what its peers will overwrite.
    queue.wait();
    MPI_Allreduce(MPI_IN_PLACE, extremes.data(), 2, MPI_INT64_T, MPI_MAX, ranks->comm());
    if (extremes[0] == 0 || extremes[0] != -extremes[1]) return packed(step, from, to);
    far.step(step).direct(from, to, array->table.data<void*>());
    far.send_in_pairs(step, from, to);
    MPI_Barrier(ranks->node());
  };
}

template <bool IsBrief>
Space space_of(const Problem& problem, const Queue& queue) {
  return distributed_space(problem, queue.device(), IsBrief);
}

}  // namespace

Variant alltoall_variant(Scalar /*type*/) {
  return {[](const Problem& problem, const Queue&) { return grid_space(problem); },
          plan_all_to_all};
}

Variant p2p_variant(Scalar /*type*/) {
  return {[](const Problem& problem, const Queue& queue) {
            // Small messages gain nothing from overlap, and pay for each round.
            const std::int64_t bytes =
                problem.largest_pencil(problem.ranks, 0) * size_of(problem.type);
            return space_of<true>(problem, queue)
                .axis("depth", {1, 4, 16})
                .prefer([=](const Config& config) {
                  return config.at("depth") == 1 || bytes >= config.at("depth") << 18;
                });
          },
          plan_pairs};
}

Variant peer_copy_variant(Scalar /*type*/) { return {space_of<true>, plan_peer_copy}; }

Variant peer_variant(Scalar /*type*/) {
  return {[](const Problem& problem, const Queue& queue) {
            return space_of<false>(problem, queue)
                .require("separate input and output", !problem.in_place);
          },
          plan_peer};
}

}  // namespace kerf::transpose
