#include <filesystem>

#include "kernels/integers.hpp"
#include "kernels/transpose/mpi/ranks.hpp"
#include "tuner/error.hpp"

namespace kerf::transpose {

NodeMemory allocate_on_node(Ranks& ranks, std::int64_t bytes) {
  constexpr std::int64_t alignment = 256;
  bytes = round_up(bytes, alignment) + alignment;
  std::int64_t total = 0;
  MPI_Allreduce(&bytes, &total, 1, MPI_INT64_T, MPI_SUM, ranks.node());
  // MPI would find out by a bus error, or on one rank only.
  ranks.together([&] {
    if (std::filesystem::space("/dev/shm").available <
        static_cast<std::uintmax_t>(total + total / 8)) {
      throw Unsupported("/dev/shm has too little room");
    }
  });
  MPI_Win window = MPI_WIN_NULL;
  char* start = nullptr;
  MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, ranks.node(), &start, &window);
  NodeMemory memory{{}, {nullptr, [window](void*) mutable { MPI_Win_free(&window); }}};
  int count = 0;
  MPI_Comm_size(ranks.node(), &count);
  for (int place = 0; place < count; ++place) {
    MPI_Aint size = 0;
    int unit = 0;
    MPI_Win_shared_query(window, place, &size, &unit, &start);
    // Mappings start on a page, so every rank rounds up to the same byte.
    memory.addresses.push_back(start + -reinterpret_cast<std::uintptr_t>(start) % alignment);
  }
  return memory;
}

}  // namespace kerf::transpose
