#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {

namespace {

/// What kerf found out about the problem, as opposed to what the user said.
std::string findings_text(const Task& task) {
  const ProblemKey key = task.key();
  std::string text;
  for (const std::string_view name : family_named(to_text(key.at("family"))).derived_keys) {
    text += fmt::format("{}={} ", name, to_text(key.at(std::string(name))));
  }
  for (const auto& [name, value] : task.facts()) text += fmt::format("{}={:.6g} ", name, value);
  return text;
}

}  // namespace

int inspect(const Arguments& arguments) {
  Json problems = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "set", "flops", "bytes", ""}};
  for (const Item& item : read_workload(arguments.workload)) {
    const Cost cost = item.task->cost();
    if (arguments.json) {
      problems.push_back(as_json(item.task->key()));
      problems.back().update({{"flops", cost.flops}, {"bytes", cost.bytes}});
      for (const auto& [name, value] : item.task->facts()) problems.back()[name] = value;
      if (!item.label.empty()) problems.back()["set"] = item.label;
    } else {
      rows.push_back({item.task->text(), item.label, fmt::format("{:.3g}", cost.flops),
                      bytes_text(cost.bytes), findings_text(*item.task)});
    }
  }
  if (arguments.json) {
    fmt::print("{}\n", to_text(Json{{"problems", problems}}, 2));
  } else {
    print_columns(rows, "<<>><");
  }
  return done;
}

}  // namespace kerf::bench
