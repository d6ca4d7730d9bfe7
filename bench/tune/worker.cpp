#include "bench/tune/worker.hpp"

#include <fmt/format.h>

#include "bench/tune/summary.hpp"
#include "bench/tune/tuning.hpp"
#include "kernels/crew.hpp"
#include "kernels/runtime/session.hpp"

namespace kerf::bench {
namespace {

bool is_current(const Entry& entry, const Task& task, const Table& table, const Job& job,
                const Queue& queue) {
  if (job.arguments.retune && noted(entry, "run") != job.run) return false;
  // Any earlier effort satisfies the default, so that it never undoes a more thorough run.
  const std::string effort = effort_text(job.arguments.effort);
  if (effort != effort_text({}) && effort != noted(entry, "effort")) return false;
  return entry.cache == to_text(job.arguments.cache) &&
         noted(entry, "variants") == variants_digest(task) &&
         task.choose(table, queue).match == Match::exact;
}

int work(const Job& job, const std::vector<const Item*>& items, const Queue& queue) {
  Ledger ledger(job.arguments.table);
  Table table = ledger.view();
  Assignment assignment{job.run, job.shard.text(), queue.device().model};
  std::vector<const Item*> pending;  // Those with stale entries first.
  std::vector<const Item*> missing;
  for (const Item* item : items) {
    assignment.problems.push_back(item->task->key());
    const Entry* entry = table.find(item->task->key(), assignment.device);
    if (entry == nullptr) missing.push_back(item);
    if (entry != nullptr && !is_current(*entry, *item->task, table, job, queue))
      pending.push_back(item);
  }
  pending.insert(pending.end(), missing.begin(), missing.end());
  for (const Item* item : pending) require_memory(*item, queue);
  fmt::print(stderr, "{} to tune on {}{}; {} already in {}\n", pending.size(),
             assignment.device.name, job.shard.count > 1 ? " in shard " + job.shard.text() : "",
             items.size() - pending.size(), job.arguments.table);
  ledger.add(assignment);
  return pending.empty() ? done : Tuning(job, ledger, std::move(table), queue).run(pending);
}

}  // namespace

std::filesystem::path Job::journal_file() const {
  return Ledger::folder_of(arguments.table) / (name + ".trials");
}

int work_alone(const Job& job, const Workload& workload) {
  const Session session(job.shard.index);
  std::vector<const Item*> items;
  for (const Item& item : workload) {
    if (item.task->ranks() == 0) items.push_back(&item);
  }
  return work(job, items, Queue());
}

int work_in_crew(const Job& job, int only_ranks) {
  const Session session;
  const Crew crew{Queue()};
  if (crew.follow()) return done;
  // Read again: only now is it known how the ranks are spread over nodes.
  const Workload workload =
      job.shard.share_of(without_repeats(read_workload(job.arguments.workload)));
  std::vector<const Item*> items;
  for (const Item& item : workload) {
    if (only_ranks != 0 && item.task->ranks() != only_ranks) continue;
    require_ranks(item);
    items.push_back(&item);
  }
  const int status = work(job, items, Queue());
  if (!job.is_watched) conclude(job, workload, status);
  return status;
}

}  // namespace kerf::bench
