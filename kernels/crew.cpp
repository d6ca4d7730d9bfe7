#include "kernels/crew.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "kerf/config.hpp"

#if defined(KERF_WITH_MPI)
#include "kernels/transpose/mpi/ranks.hpp"
#include "kernels/transpose/mpi/testbed.hpp"
#endif

namespace kerf {
namespace {

struct {
  int rank = 0, size = 0, per_node = 1, per_memory = 1, per_gpu = 1;
} crew;

}  // namespace

int Crew::size() { return crew.size; }
int Crew::ranks_per_node() { return crew.per_node; }
int Crew::ranks_per_memory() { return crew.per_memory; }
int Crew::ranks_per_gpu() { return crew.per_gpu; }

bool Crew::is_launched() {
  const auto names = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK", "PALS_RANKID",
                      "SLURM_STEP_NUM_TASKS"};
  return std::any_of(names.begin(), names.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

#if defined(KERF_WITH_MPI)
namespace {

constexpr int order_bytes = 1024;

}  // namespace

bool Crew::is_possible() { return true; }

Crew::Crew(const Queue& queue) : queue_(queue) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  transpose::Ranks ranks(MPI_COMM_WORLD, queue);
  std::string first = queue.device().uuid;
  ranks.broadcast(first);
  int sharing = first == queue.device().uuid ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &sharing, 1, MPI_INT, MPI_SUM, ranks.comm());
  crew = {ranks.rank(), ranks.size(), ranks.per_node(), sharing,
          queue.device().is_gpu ? sharing : 1};
}

Crew::~Crew() {
  if (std::string dismissal; crew.rank == 0) pass_on(dismissal);
  // The first rank is waiting for this one in some collective, and must not be left there.
  if (crew.rank != 0 && std::uncaught_exceptions() > 0) return;
  MPI_Finalize();
  crew = {};
}

/// A rank with nothing to do sleeps, so as not to disturb what the first one is timing alone.
void Crew::pass_on(std::string& text) {
  text.resize(order_bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(text.data(), order_bytes, MPI_CHAR, 0, MPI_COMM_WORLD, &request);
  for (int is_done = 0, tries = 0; is_done == 0; tries = std::min(tries + 1, 1000)) {
    if (tries == 1000) std::this_thread::sleep_for(std::chrono::microseconds(200));
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  }
  text.resize(text.find('\0'));
}

bool Crew::follow() const {
  if (crew.rank != 0) transpose::follow_orders(queue_);
  return crew.rank != 0;
}

#else
bool Crew::is_possible() { return false; }
Crew::Crew(const Queue& queue) : queue_(queue) {}
Crew::~Crew() = default;
bool Crew::follow() const { return false; }
#endif

std::string Crew::mpi_library() {
#if defined(KERF_WITH_MPI)
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);  // One of the few calls allowed before MPI_Init.
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
#else
  return "none";
#endif
}

}  // namespace kerf
