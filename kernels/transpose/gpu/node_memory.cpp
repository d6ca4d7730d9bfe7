#include "kernels/runtime/gpu/api.hpp"
#include "kernels/transpose/mpi/ranks.hpp"

namespace kerf::transpose {
namespace {

using Handle = KERF_GPU(IpcMemHandle_t);

struct Mappings {
  Comm node;
  Buffer own;
  std::vector<void*> opened;

  ~Mappings() {
    static_cast<void>(KERF_GPU(DeviceSynchronize)());
    for (void* address : opened) static_cast<void>(KERF_GPU(IpcCloseMemHandle)(address));
    // No rank may free what another still has open.
    MPI_Barrier(*node);
  }
};

}  // namespace

NodeMemory allocate_on_node(Ranks& ranks, std::int64_t bytes) {
  const auto mappings = std::make_shared<Mappings>();
  mappings->node = split(ranks.node(), 0);
  int place = 0;
  int count = 0;
  MPI_Comm_rank(ranks.node(), &place);
  MPI_Comm_size(ranks.node(), &count);
  std::vector<Handle> handles(count);
  ranks.together([&] {
    // A smaller allocation would share its block, and so its handle, with others.
    constexpr std::int64_t block = 2 << 20;
    mappings->own = Buffer(ranks.queue(), (bytes + block - 1) / block * block);
    gpu::check(KERF_GPU(IpcGetMemHandle)(&handles[place], mappings->own.data()), "sharing memory");
  });
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, handles.data(), sizeof(Handle), MPI_BYTE, ranks.node());
  NodeMemory memory{std::vector(count, mappings->own.data()), mappings};
  ranks.together([&] {
    for (int other = 0; other < count; ++other) {
      if (other == place) continue;
      gpu::check(KERF_GPU(IpcOpenMemHandle)(&memory.addresses[other], handles[other],
                                            KERF_GPU(IpcMemLazyEnablePeerAccess)),
                 "reaching a peer's memory");
      mappings->opened.push_back(memory.addresses[other]);
    }
  });
  return memory;
}

}  // namespace kerf::transpose
