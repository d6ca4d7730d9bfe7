#include "kernels/transpose/mpi/ranks.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "kerf/config.hpp"
#include "tuner/error.hpp"

namespace kerf::transpose {
namespace {

Comm owned(MPI_Comm comm) {
  return {new MPI_Comm(comm), [](MPI_Comm* held) {
            MPI_Comm_free(held);
            delete held;
          }};
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

bool mpi_is_gpu_aware() {
  // Cray MPICH decides by its environment; Open MPI and MPICH have a call to ask.
  if (const char* cray = std::getenv("MPICH_GPU_SUPPORT_ENABLED")) return std::string(cray) == "1";
#if defined(KERF_HIP)
  const std::vector queries{"MPIX_Query_rocm_support", "MPIX_Query_hip_support"};
#else
  const std::vector queries{"MPIX_Query_cuda_support"};
#endif
  for (const char* name : queries) {
    if (auto* query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name))) return query() != 0;
  }
  return false;
}

}  // namespace

Comm split(MPI_Comm whole, int colour) {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(whole, colour, 0, &part);
  return owned(part);
}

Ranks::Ranks(MPI_Comm comm, Queue queue, int most_per_node)
    : stages(queue.device().is_gpu && !mpi_is_gpu_aware()),
      queue_(std::move(queue)),
      comm_(split(comm, 0)),
      rank_(rank_in(comm)) {
  MPI_Comm_set_errhandler(*comm_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(*comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  node_ = split(*owned(host), most_per_node > 0 ? rank_in(host) / most_per_node : 0);
  MPI_Comm_size(*node_, &per_node_);
  std::vector<int> members(per_node_);
  MPI_Allgather(&rank_, 1, MPI_INT, members.data(), 1, MPI_INT, *node_);
  int size = 0;
  MPI_Comm_size(comm, &size);
  places_on_node_.assign(size, MPI_UNDEFINED);
  for (int place = 0; place < per_node_; ++place) places_on_node_[members[place]] = place;
  MPI_Allreduce(MPI_IN_PLACE, &per_node_, 1, MPI_INT, MPI_MAX, *comm_);
}

std::vector<std::uint64_t> Ranks::devices() {
  std::vector<std::uint64_t> devices(size());
  devices[rank_] = std::hash<std::string>()(queue_.device().uuid);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, devices.data(), 1, MPI_UINT64_T, comm());
  return devices;
}

std::vector<int> Ranks::on_this_device() {
  const std::vector<std::uint64_t> all = devices();
  std::vector<int> ranks;
  for (int other = 0; other < size(); ++other) {
    if (is_near(other) && all[other] == all[rank_]) ranks.push_back(other);
  }
  return ranks;
}

void Ranks::broadcast(std::string& text, int root) {
  auto length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, root, comm());
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, root, comm());
}

std::optional<std::string> Ranks::first_complaint(const std::optional<std::string>& own) {
  int first = own ? rank_ : size();
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm());
  if (first == size()) return std::nullopt;
  std::string text = own.value_or("");
  broadcast(text, first);
  return "rank " + std::to_string(first) + ": " + text;
}

void Ranks::together(const std::function<void()>& work) {
  std::optional<std::string> own;
  try {
    work();
  } catch (const std::exception& error) {
    own = error.what();
  }
  if (const auto complaint = first_complaint(own)) throw Unsupported(*complaint);
}

std::shared_ptr<const SharedArray> Ranks::share(std::int64_t bytes) {
  auto held = std::make_shared<std::pair<NodeMemory, SharedArray>>();
  auto& [memory, array] = *held;
  memory = allocate_on_node(*this, std::max<std::int64_t>(bytes, 256));
  array.id = ++arrays_made_;
  for (const int place : places_on_node_) {
    array.of_rank.push_back(place == MPI_UNDEFINED ? nullptr : memory.addresses[place]);
  }
  array.data = array.of_rank[rank_];
  const std::shared_ptr<SharedArray> shared(held, &array);
  together([&] { shared->table = copy_to_device(shared->of_rank, queue_); });
  std::erase_if(shared_, [](const auto& known) { return known.second.expired(); });
  shared_[shared->data] = shared;
  return shared;
}

std::shared_ptr<void> Ranks::allocate(std::int64_t bytes) {
  try {
    const auto array = share(bytes);
    return {std::const_pointer_cast<SharedArray>(array), array->data};
  } catch (const Unsupported&) {
    const auto buffer = std::make_shared<Buffer>();
    together([&] { *buffer = Buffer(queue_, bytes); });
    return {buffer, buffer->data()};
  }
}

std::shared_ptr<const SharedArray> Ranks::shared_at(const void* address) const {
  const auto found = shared_.find(address);
  return found == shared_.end() ? nullptr : found->second.lock();
}

}  // namespace kerf::transpose
