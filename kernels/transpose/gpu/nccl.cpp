// Messages through NCCL or RCCL, which share one interface. Nothing here waits for the device.

#include <cstdlib>
#include <set>

#include "kernels/runtime/gpu/api.hpp"
#include "kernels/transpose/mpi/packing.hpp"
#include "kernels/transpose/mpi/ranks.hpp"

#if defined(KERF_CUDA)
#include <nccl.h>
#else
#include <rccl/rccl.h>
#endif

namespace kerf::transpose {
namespace {

void check(ncclResult_t status, const char* action) {
  if (status != ncclSuccess) gpu::throw_refusal(action, ncclGetErrorString(status));
}

void require_own_devices(Ranks& ranks) {
  const std::vector<std::uint64_t> devices = ranks.devices();
  ranks.together([&] {
    // Ranks that claim separate hosts may share a GPU, which serves for checking.
    if (std::set(devices.begin(), devices.end()).size() < devices.size() &&
        std::getenv("NCCL_HOSTID") == nullptr) {
      throw Unsupported("NCCL needs a GPU for each rank");
    }
  });
}

ncclComm_t communicator_of(Ranks& ranks) {
  if (!ranks.nccl) {
    require_own_devices(ranks);
    ncclUniqueId id{};
    ranks.together([&] {
      if (ranks.rank() == 0) check(ncclGetUniqueId(&id), "starting NCCL");
    });
    MPI_Bcast(&id, sizeof(id), MPI_BYTE, 0, ranks.comm());
    ncclComm_t comm = nullptr;
    ranks.together([&] {
      ranks.queue().activate();
      check(ncclCommInitRank(&comm, ranks.size(), id, ranks.rank()), "starting NCCL");
    });
    ranks.nccl = {comm, ncclCommDestroy};
  }
  return static_cast<ncclComm_t>(ranks.nccl.get());
}

Plan prepare(const Problem& problem, const Config& config, const Queue& queue) {
  ncclComm_t comm = communicator_of(*problem.team);
  const std::vector<Packing> steps = pack_for_others(problem, config);
  Buffer workspace;
  problem.team->together([&] { workspace = Buffer(queue, workspace_bytes(steps)); });
  return [=, keeps_comm = problem.team](int step, const void* from, void* to) {
    const Round& round = steps[step].rounds.front();
    char* start = workspace.data<char>();
    round.pack(from, start);
    check(ncclGroupStart(), "exchanging");
    for (const Message& message : round.sends) {
      check(ncclSend(start + message.offset, message.bytes, ncclChar, message.peer, comm,
                     gpu::stream_of(queue)),
            "sending");
    }
    for (const Message& message : round.receives) {
      check(ncclRecv(start + message.offset, message.bytes, ncclChar, message.peer, comm,
                     gpu::stream_of(queue)),
            "receiving");
    }
    check(ncclGroupEnd(), "exchanging");
    steps[step].direct(from, to);
    round.unpack(start, to);
  };
}

}  // namespace

Variant nccl_variant(Scalar /*type*/) {
  return {[](const Problem& problem, const Queue& queue) {
            return distributed_space(problem, queue.device(), true);
          },
          prepare,
          [] {
            int version = 0;
            check(ncclGetVersion(&version), "asking for NCCL's version");
            return "NCCL " + std::to_string(version);
          }};
}

}  // namespace kerf::transpose
