#include <fmt/format.h>

#include <future>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

/// Starting a GPU takes ten times as long as the rest, so it waits for an answer that needs it.
class Chooser {
 public:
  explicit Chooser(const std::optional<Device>& device) {
    if (device) {
      queue_.emplace(*device);
    } else {
      start_device();
    }
  }

  Choice choose(const Task& task, const Table& table) {
    try {
      return task.choose(table, *queue_);
    } catch (const NeedsDevice&) {
      start_device();
      return task.choose(table, *queue_);
    }
  }

  [[nodiscard]] const DeviceModel& model() const { return queue_->device().model; }

 private:
  void start_device() {
    session_.emplace();
    queue_.emplace();
  }

  std::optional<Session> session_;
  std::optional<Queue> queue_;
};

}  // namespace

int lookup(const Arguments& arguments) {
  // The driver takes longer to answer than the table does to read.
  auto at_rest = arguments.device.empty() ? std::async(std::launch::async, device_at_rest)
                                          : std::future<std::optional<Device>>();
  const Table table = Table::load(arguments.table);
  const Workload workload = read_workload(arguments.workload);
  std::optional<Chooser> here;
  if (at_rest.valid()) here.emplace(at_rest.get());
  const auto choose = [&](const Task& task) {
    if (here) return here->choose(task, table);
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
  const DeviceModel device = here ? here->model() : DeviceModel{arguments.device};
  if (arguments.json) {
    print_json({{"device", as_json(device)}, {"results", results}});
  } else {
    print_columns(rows, "<<<");
  }
  const auto is_for_device = [&](const Entry& entry) {
    return here ? entry.device == device : entry.device.name == device.name;
  };
  if (std::none_of(table.entries().begin(), table.entries().end(), is_for_device)) {
    fmt::print(stderr, "kerf: {} has no entry for this device, {}{}\n", arguments.table,
               device.name,
               here ? fmt::format(" with {} compute units", device.compute_units) : "");
  }
  return done;
}

}  // namespace kerf::bench
