#include <fmt/format.h>

#include "bench/commands.hpp"
#include "bench/report/overview.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

Json or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json figures_of(const Overview& overview) {
  Json workloads = Json::array();
  for (const Race& race : overview.races) {
    workloads.push_back({{"title", race.title}, {"problems", race.problems}});
    for (const Race::Runner& runner : race.runners) {
      workloads.back()["devices"].push_back({{"device", runner.device->name},
                                             {"imported", runner.device->is_imported},
                                             {"time_us", runner.time_us},
                                             {"baseline_us", or_null(runner.plain_us)},
                                             {"energy_uj", or_null(runner.energy_uj)}});
    }
  }
  Json families = Json::array();
  for (const Breakdown& one : overview.breakdowns) {
    const auto speedup = [&](int i) {
      const bool is_known = one.speedups.at(i).second > 0 && (i != 1 || !one.device->is_imported);
      return is_known ? Json(one.speedups.at(i).first) : Json();
    };
    families.push_back(
        {{"family", one.family},
         {"device", one.device->name},
         {"problems", one.problems},
         {"speedup",
          {{"tuned_vendor", speedup(0)}, {"portable", speedup(1)}, {"winner", speedup(2)}}},
         {"share_of_ceiling", or_null(one.share_of_ceiling)},
         {"wins", one.wins}});
  }
  return {{"workloads", workloads},
          {"families", families},
          {"failures", overview.failures.size()},
          {"missing", overview.missing.size()}};
}

}  // namespace

int report(const Arguments& arguments) {
  if (arguments.table.empty() && !arguments.json)
    throw InputError("name the page with -o, or ask for --json");
  if (arguments.table.ends_with(".json"))
    throw InputError(arguments.table + ": the page is HTML, and would replace a table");
  const Overview overview(arguments.files);
  if (!arguments.table.empty()) write_atomically(arguments.table, page_of(overview));
  if (arguments.json) print_json(figures_of(overview));
  return done;
}

}  // namespace kerf::bench
