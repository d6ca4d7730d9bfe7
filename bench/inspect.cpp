#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {

Exit inspect(const Arguments& arguments) {
  Json problems = Json::array();
  std::vector<std::vector<std::string>> rows{{"problem", "set", "flops", "bytes"}};
  for (const Item& item : read_workload(arguments.workload)) {
    const Cost cost = item.task->cost();
    if (arguments.json) {
      problems.push_back(as_json(item.task->key()));
      problems.back().update({{"flops", cost.flops}, {"bytes", cost.bytes}});
      if (!item.label.empty()) problems.back()["set"] = item.label;
    } else {
      rows.push_back({item.task->text(), item.label, fmt::format("{:.3g}", cost.flops),
                      bytes_text(cost.bytes)});
    }
  }
  if (arguments.json) {
    fmt::print("{}\n", to_text(Json{{"problems", problems}}, 2));
  } else {
    print_columns(rows, "<<>>");
  }
  return done;
}

}  // namespace kerf::bench
