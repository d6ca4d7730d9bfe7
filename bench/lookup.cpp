#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {

int lookup(const Arguments& arguments) {
  const Table table = Table::load(arguments.table);
  const Workload workload = read_workload(arguments.workload);
  const Session session;
  const Queue queue;

  Json results = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "match", "runs"}};
  for (const Item& item : workload) {
    const Choice choice = item.task->choose(table, queue);
    Json result{{"problem", as_json(item.task->key())}, {"match", to_text(choice.match)}};
    result.update(as_json(choice.candidate));
    if (choice.tuned_for) result["tuned_for"] = as_json(*choice.tuned_for);
    results.push_back(std::move(result));
    rows.push_back(
        {item.task->text(), std::string(to_text(choice.match)), to_text(choice.candidate)});
  }
  const DeviceModel& device = queue.device().model;
  if (arguments.json) {
    fmt::print("{}\n", to_text(Json{{"device", as_json(device)}, {"results", results}}, 2));
  } else {
    print_columns(rows, "<<<");
  }
  const auto is_for_device = [&](const Entry& entry) { return entry.device == device; };
  if (std::none_of(table.entries().begin(), table.entries().end(), is_for_device)) {
    fmt::print(stderr, "kerf: {} has no entry for this device, {} with {} compute units\n",
               arguments.table, device.name, device.compute_units);
  }
  return done;
}

}  // namespace kerf::bench
