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

/// On a data-centre GPU, for want of a measurement.
double rough_time_us(const Task& task) {
  const bool has_16_bits = to_text(task.key()["type"]).ends_with("f16");
  return 5 + std::max(task.cost().bytes / 2.5e6, task.cost().flops / (has_16_bits ? 6e8 : 5e7));
}

}  // namespace

int inspect(const Arguments& arguments) {
  Json problems = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "set", "calls", "flops", "bytes", ""}};
  Omissions omissions;
  std::map<ProblemKey, double> weight_of;
  for (const Item& item : read_workload(arguments.workload, &omissions)) {
    const Cost cost = item.task->cost();
    weight_of[identifying(item.task->key())] += item.calls * rough_time_us(*item.task);
    if (arguments.json) {
      problems.push_back(as_json(item.task->key()));
      problems.back().update({{"calls", static_cast<std::int64_t>(item.calls)},
                              {"flops", cost.flops},
                              {"bytes", cost.bytes}});
      for (const auto& [name, value] : item.task->facts()) problems.back()[name] = value;
      if (!item.label.empty()) problems.back()["set"] = item.label;
    } else {
      rows.push_back({item.task->text(), item.label, fmt::format("{:.0f}", item.calls),
                      fmt::format("{:.3g}", cost.flops), bytes_text(cost.bytes),
                      findings_text(*item.task)});
    }
  }
  std::vector<double> weights;
  weights.reserve(weight_of.size());
  for (const auto& [problem, weight] : weight_of) weights.push_back(weight);
  if (arguments.json) {
    Json left_out = Json::array();
    for (const auto& [cause, calls] : omissions.calls)
      left_out.push_back({{"cause", cause}, {"calls", calls.count}, {"first", calls.first_origin}});
    print_json({{"problems", problems},
                {"problems_for_95pct", fewest_for_95pct(weights)},
                {"other_lines", omissions.other_lines},
                {"left_out", left_out}});
    return done;
  }
  print_columns(rows, "<<>>><");
  if (weights.size() > 1) {
    fmt::print("\nOn a typical GPU, about {} of the {} problems make up 95% of the time.\n",
               fewest_for_95pct(weights), weights.size());
  }
  return done;
}

}  // namespace kerf::bench
