#include "kernels/transpose/mpi/courier.hpp"

#include <algorithm>

#include "kernels/runtime/pinned.hpp"

namespace kerf::transpose {
namespace {

int units(std::int64_t bytes) { return static_cast<int>(bytes / unit_bytes); }

std::shared_ptr<const MPI_Datatype> unit_type() {
  const std::shared_ptr<MPI_Datatype> type(new MPI_Datatype, [](MPI_Datatype* held) {
    MPI_Type_free(held);
    delete held;
  });
  MPI_Type_contiguous(unit_bytes, MPI_BYTE, type.get());
  MPI_Type_commit(type.get());
  return type;
}

void wait_for(std::vector<MPI_Request>& requests) {
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace

Courier::Courier(std::shared_ptr<Ranks> ranks, std::vector<Packing> steps, bool is_shared)
    : ranks_(std::move(ranks)), steps_(std::move(steps)), unit_(unit_type()) {
  const std::int64_t bytes = workspace_bytes(steps_);
  if (is_shared) shared_ = ranks_->share(bytes);
  bool uses_mpi = false;
  for (const Packing& step : steps_) {
    for (const Round& round : step.rounds) {
      for (const Message& message : round.sends) uses_mpi |= needs_mpi(message);
      for (const Message& message : round.receives) uses_mpi |= needs_mpi(message);
    }
    if (!is_shared) continue;
    std::vector<std::int64_t>& offsets = sources_.emplace_back(ranks_->size());
    for (const Message& message : step.rounds.front().sends) offsets[message.peer] = message.offset;
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, offsets.data(), 1, MPI_INT64_T, ranks_->comm());
  }
  ranks_->together([&] {
    if (!is_shared) own_ = Buffer(ranks_->queue(), bytes);
    if (ranks_->stages && uses_mpi) staging_ = pinned_memory(bytes);
  });
  workspace_ = static_cast<char*>(is_shared ? shared_->data : own_.data());
}

bool Courier::needs_mpi(const Message& message) const {
  return message.peer != ranks_->rank() && !(shared_ && ranks_->is_near(message.peer));
}

void Courier::pack(const Round& round, const void* from) const {
  round.pack(from, workspace_);
  for (const Message& message : round.sends) {
    if (!staging_ || !needs_mpi(message)) continue;
    ranks_->queue().copy(seen_by_mpi() + message.offset, workspace_ + message.offset,
                         message.bytes);
  }
}

void Courier::unpack(const Round& round, int step, void* to) const {
  for (const Message& message : round.receives) {
    const char* source = seen_by_mpi() + message.offset;
    // A rank's turn to send to itself is its last.
    if (message.peer == ranks_->rank()) source = workspace_ + round.sends.back().offset;
    if (shared_ && !needs_mpi(message)) {
      source =
          static_cast<const char*>(shared_->of_rank[message.peer]) + sources_[step][message.peer];
    }
    if (source != workspace_ + message.offset)
      ranks_->queue().copy(workspace_ + message.offset, source, message.bytes);
  }
  round.unpack(workspace_, to);
}

void Courier::send_in_pairs(int step, const void* from, void* to) const {
  const std::vector<Round>& rounds = steps_[step].rounds;
  const Queue& queue = ranks_->queue();
  thread_local std::vector<MPI_Request> sent;
  thread_local std::vector<std::vector<MPI_Request>> expected;
  sent.clear();
  expected.resize(std::max(expected.size(), rounds.size()));
  pack(rounds.front(), from);
  for (int i = 0; i < std::ssize(rounds); ++i) {
    // Also ends the previous step's unpacking, before anything arrives in its place.
    queue.wait();
    if (i + 1 < std::ssize(rounds)) pack(rounds[i + 1], from);
    expected[i].clear();
    for (const Message& message : rounds[i].receives) {
      if (!needs_mpi(message)) continue;
      MPI_Irecv(seen_by_mpi() + message.offset, units(message.bytes), *unit_, message.peer, i,
                ranks_->comm(), &expected[i].emplace_back());
    }
    for (const Message& message : rounds[i].sends) {
      if (!needs_mpi(message)) continue;
      MPI_Isend(seen_by_mpi() + message.offset, units(message.bytes), *unit_, message.peer, i,
                ranks_->comm(), &sent.emplace_back());
    }
  }
  if (shared_) MPI_Barrier(ranks_->node());
  for (int i = 0; i < std::ssize(rounds); ++i) {
    wait_for(expected[i]);
    unpack(rounds[i], step, to);
  }
  wait_for(sent);
  if (!shared_) return;
  // No rank may pack again while another still copies from it.
  queue.wait();
  MPI_Barrier(ranks_->node());
}

void Courier::send_all_to_all(int step, const void* from, void* to, MPI_Comm group,
                              const std::vector<int>& members) const {
  const Round& round = steps_[step].rounds.front();
  pack(round, from);
  thread_local std::vector<int> numbers;
  numbers.assign(4 * members.size(), 0);
  const auto describe = [&](const std::vector<Message>& messages, int* counts) {
    for (const Message& message : messages) {
      if (!needs_mpi(message)) continue;
      const auto place =
          std::lower_bound(members.begin(), members.end(), message.peer) - members.begin();
      counts[place] = units(message.bytes);
      counts[place + members.size()] = units(message.offset - messages.front().offset);
    }
    return messages.empty() ? nullptr : seen_by_mpi() + messages.front().offset;
  };
  const auto column = [&](int which) { return numbers.data() + which * members.size(); };
  const char* sends = describe(round.sends, column(0));
  char* receives = describe(round.receives, column(2));
  ranks_->queue().wait();
  MPI_Alltoallv(sends, column(0), column(1), *unit_, receives, column(2), column(3), *unit_, group);
  unpack(round, step, to);
}

}  // namespace kerf::transpose
