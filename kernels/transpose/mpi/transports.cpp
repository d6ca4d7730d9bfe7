#include "kernels/crew.hpp"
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

/// Whether all ranks give their parts of the same shared arrays. Once all have passed this, none
/// still reads what its peers will overwrite.
bool are_shared_by_all(const Ranks& ranks, const SharedArray* first, const SharedArray* second) {
  const auto id_of = [](const SharedArray* array) { return array != nullptr ? array->id : 0; };
  std::array extremes{id_of(first), -id_of(first), id_of(second), -id_of(second)};
  ranks.queue().wait();
  MPI_Allreduce(MPI_IN_PLACE, extremes.data(), 4, MPI_INT64_T, MPI_MAX, ranks.comm());
  return extremes[0] != 0 && extremes[0] == -extremes[1] && extremes[2] != 0 &&
         extremes[2] == -extremes[3];
}

Courier courier_between_nodes(const Problem& problem, const Config& config) {
  const auto is_near = [&](int peer) { return problem.team->is_near(peer); };
  return {problem.team, pack_steps(problem, config, is_near), false};
}

/// One kernel writes into the arrays of the node's ranks, and MPI serves the other nodes. Where
/// the targets are not one shared array on all ranks, it packs and copies instead.
Plan plan_peer_with(const Courier& far, const Problem& problem, const Config& config,
                    const Queue& queue) {
  return [=, ranks = problem.team, packed = plan_peer_copy(problem, config, queue)](
             int step, const void* from, void* to) {
    const auto targets = ranks->shared_at(to);
    if (!are_shared_by_all(*ranks, targets.get(), targets.get())) return packed(step, from, to);
    far.step(step).direct(from, to, targets->table.data<void*>());
    far.send_in_pairs(step, from, to);
    MPI_Barrier(ranks->node());
  };
}

Plan plan_peer(const Problem& problem, const Config& config, const Queue& queue) {
  return plan_peer_with(courier_between_nodes(problem, config), problem, config, queue);
}

/// As `peer`, but the first rank on each GPU runs the kernels of all that share it, which spares
/// the GPU switching between their processes. The sources must be shared too.
Plan plan_peer_lead(const Problem& problem, const Config& config, const Queue& queue) {
  const std::shared_ptr<Ranks> ranks = problem.team;
  const std::vector<int> mates = ranks->on_this_device();
  std::vector<std::vector<CopyList>> copies(problem.steps().size());
  ranks->together([&] {
    for (std::size_t step = 0; mates.front() == ranks->rank() && step < copies.size(); ++step) {
      for (const int mate : mates) {
        auto boxes = exchange_of(problem, process_rows(config), mate, problem.steps()[step]).sends;
        std::erase_if(boxes, [&](const BoxCopy& box) { return !ranks->is_near(box.peer); });
        copies[step].emplace_back(boxes, problem.type, config, queue);
      }
    }
  });
  const Courier far = courier_between_nodes(problem, config);
  return [=, unled = plan_peer_with(far, problem, config, queue)](int step, const void* from,
                                                                  void* to) {
    const auto sources = ranks->shared_at(from);
    const auto targets = ranks->shared_at(to);
    if (!are_shared_by_all(*ranks, sources.get(), targets.get())) return unled(step, from, to);
    for (std::size_t i = 0; i < copies[step].size(); ++i)
      copies[step][i](sources->of_rank[mates[i]], nullptr, targets->table.data<void*>());
    far.send_in_pairs(step, from, to);
    MPI_Barrier(ranks->node());
  };
}

template <bool IsBrief>
Space space_of(const Problem& problem, const Queue& queue) {
  return distributed_space(problem, queue.device(), IsBrief);
}

Space peer_space(const Problem& problem, const Queue& queue) {
  return space_of<false>(problem, queue).require("separate input and output", !problem.in_place);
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

Variant peer_variant(Scalar /*type*/) { return {peer_space, plan_peer}; }

Variant peer_lead_variant(Scalar /*type*/) {
  return {[](const Problem& problem, const Queue& queue) {
            return peer_space(problem, queue)
                .prefer(queue.device().is_gpu && Crew::ranks_per_gpu() > 1);
          },
          plan_peer_lead};
}

}  // namespace kerf::transpose
