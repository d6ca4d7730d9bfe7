#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {

int lookup(const Arguments& arguments) {
  const Table table = Table::load(arguments.table);
  const Workload workload = read_workload(arguments.workload);
  std::optional<Session> session;
  std::optional<Queue> queue;
  if (arguments.device.empty()) {
    session.emplace();
    queue.emplace();
  }
  const auto choose = [&](const Task& task) {
    if (queue) return task.choose(table, *queue);
    const auto distance = [&](const ProblemKey& stored) { return task.distance(stored); };
    return choice_of(lookup_as_stored(table, arguments.device, {task.key(), {}, distance}), {});
  };

  Json results = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "match", "runs"}};
  for (const Item& item : workload) {
    const Choice choice = choose(*item.task);
    Json result{{"problem", as_json(item.task->key())}, {"match", to_text(choice.match)}};
    result.update(as_json(choice.candidate));
    if (choice.tuned_for) result["tuned_for"] = as_json(*choice.tuned_for);
    results.push_back(std::move(result));
    rows.push_back(
        {item.task->text(), std::string(to_text(choice.match)), to_text(choice.candidate)});
  }
  const DeviceModel device = queue ? queue->device().model : DeviceModel{arguments.device};
  if (arguments.json) {
    print_json({{"device", as_json(device)}, {"results", results}});
  } else {
    print_columns(rows, "<<<");
  }
  const auto is_for_device = [&](const Entry& entry) {
    return queue ? entry.device == device : entry.device.name == device.name;
  };
  if (std::none_of(table.entries().begin(), table.entries().end(), is_for_device)) {
    fmt::print(stderr, "kerf: {} has no entry for this device, {}{}\n", arguments.table,
               device.name,
               queue ? fmt::format(" with {} compute units", device.compute_units) : "");
  }
  return done;
}

}  // namespace kerf::bench
