#include <fmt/format.h>

#include "bench/summary.hpp"
#include "bench/tuning.hpp"
#include "kernels/runtime/session.hpp"

namespace kerf::bench {
namespace {

/// The problems with stale entries, then those with none.
std::vector<const Item*> unfinished(const Workload& workload, const Table& table,
                                    const Arguments& arguments, const Queue& queue) {
  std::vector<const Item*> stale;
  std::vector<const Item*> missing;
  for (const Item& item : workload) {
    const Entry* entry = table.find(item.task->key(), queue.device().model);
    if (entry == nullptr) {
      missing.push_back(&item);
    } else if (arguments.retune || entry->cache != to_text(arguments.cache) ||
               item.task->choose(table, queue).match != Match::exact) {
      stale.push_back(&item);
    }
  }
  stale.insert(stale.end(), missing.begin(), missing.end());
  return stale;
}

}  // namespace

Exit tune(const Arguments& arguments) {
  const auto start = Tuning::Clock::now();
  const Workload workload = without_repeats(read_workload(arguments.workload));
  Table table = std::filesystem::exists(arguments.table) ? Table::load(arguments.table) : Table();
  const Session session;
  const Queue queue;

  const std::vector<const Item*> pending = unfinished(workload, table, arguments, queue);
  for (const Item* item : pending) require_memory(*item, queue);
  fmt::print(stderr, "{} to tune on {}; {} already in {}\n", pending.size(),
             queue.device().model.name, workload.size() - pending.size(), arguments.table);
  const Exit status = pending.empty() ? done : Tuning(arguments, table, queue, start).run(pending);
  print_summary(workload, table, queue.device().model, arguments.json);
  return status;
}

}  // namespace kerf::bench
