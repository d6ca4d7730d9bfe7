#include "bench/measurements.hpp"

#include "kernels/measure/cooling.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/table_file.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t measurements_limit_mib = 1024;
constexpr std::array environment{"host", "uuid",  "driver", "power_limit_w", "memory_clock_mhz",
                                 "kerf", "effort"};

Timing timing_of(double median_us, const Samples& samples) {
  return {median_us, samples.empty() ? 0 : Norm(samples).deviation, samples.size()};
}

/// A lowered clock counts too, and so does being measured within two problems of a throttled one.
std::vector<Measurement> with_all_throttling(std::vector<Measurement> all) {
  std::map<std::string, double> top_mhz;
  for (const Measurement& one : all)
    top_mhz[one.device] = std::max(top_mhz[one.device], one.timing.clock_mhz);
  constexpr std::size_t reach = 2;
  std::vector<bool> shows(all.size() + 2 * reach);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Timing& timing = all[i].timing;
    shows[i + reach] = timing.is_throttled || is_lowered(timing.clock_mhz, top_mhz[all[i].device]);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t near = i; near <= i + 2 * reach; ++near)
      all[i].timing.is_throttled |= shows[near];
  }
  return all;
}

std::vector<Measurement> from_table(const Table& table) {
  std::vector<Measurement> all;
  for (const Entry& entry : table.entries()) {
    Fields conditions{{"cache", entry.cache},
                      {"compiler", entry.freshness.compiler},
                      {"kokkos", entry.freshness.kokkos},
                      {"library", entry.freshness.library},
                      {"fill", "random"}};
    for (const char* name : environment) conditions[name] = noted(entry, name);
    if (!entry.imported.empty()) {
      conditions["fill"] = conditions["effort"] = "unknown";
      if (entry.cache.empty()) conditions["cache"] = "unknown";
      for (const auto& [name, value] : entry.imported) conditions[name] = to_text(value);
    }
    all.push_back(
        {entry.problem, entry.device.name, timing_of(entry.time_us, entry.samples_us), conditions});
    if (noted(entry, "throttle").empty()) continue;  // A CPU's clock says little.
    all.back().timing.clock_mhz = noted_number(entry, "core_clock_mhz");
    all.back().timing.is_throttled = is_power_capped(entry.provenance);
  }
  return with_all_throttling(std::move(all));
}

ProblemKey problem_named(const std::string& name) {
  ProblemKey problem;
  for (const auto& [key, text] : inline_fields(name.substr(0, name.find("/iterations:")), name)) {
    const Json value = Json::parse(text, nullptr, false);
    problem[key] = value.is_number_integer() || value.is_boolean() ? value_from_json(value) : text;
  }
  return problem;
}

std::vector<Measurement> from_benchmarks(const Json& file) {
  const Json& context = file.at("context");
  Fields conditions{{"fill", "random"}};
  for (const char* name : environment)
    conditions[name] = to_text(value_from_json(context.value(name, Json(""))));
  for (const char* name : {"cache", "compiler", "kokkos"})
    conditions[name] = context.value(name, "");
  conditions["host"] = context.value("host_name", "");

  const std::map<std::string, double> units{{"ns", 1e-3}, {"us", 1}, {"ms", 1e3}, {"s", 1e6}};
  std::vector<Measurement> all;
  std::map<std::string, std::pair<std::size_t, Samples>> repetitions;
  for (const Json& run : file.at("benchmarks")) {
    const std::string name = run.value("run_name", run.at("name").get<std::string>());
    // The median stands in for the repetitions, where only aggregates were reported.
    if (run.contains("aggregate_name") &&
        (run["aggregate_name"] != "median" || repetitions.contains(name)))
      continue;
    auto& [place, times] = repetitions.try_emplace(name, all.size(), Samples()).first->second;
    if (place == all.size())
      all.push_back({problem_named(name), context.value("device", ""), {}, conditions});
    Timing& timing = all[place].timing;
    timing.is_wrong |= run.value("error_occurred", false);
    if (timing.is_wrong) continue;
    const auto unit = units.find(run.value("time_unit", "ns"));
    if (unit == units.end()) throw InputError("an unknown time_unit");
    times.push_back(unit->second * run.at("real_time").get<double>());
    timing = times.size() >= 5
                 ? timing_of(median(times), times)
                 : Timing{median(times), run.value("deviation_us", 0.0),
                          static_cast<std::size_t>(std::abs(run.value("samples", 0.0)))};
    timing.clock_mhz = run.value("clock_mhz", 0.0);
    timing.is_throttled = run.value("power_capped", 0.0) > 0;
  }
  return with_all_throttling(std::move(all));
}

}  // namespace

std::vector<Measurement> read_measurements(const std::filesystem::path& path) {
  const std::string text = read_file(path, measurements_limit_mib);
  const Json file =
      text.find("\"benchmarks\"") != text.npos ? parse_json(text, path.string()) : Json();
  if (file.is_null() || file.contains("entries"))
    return from_table(TableFile::parse(text, path.string(), false).table);
  try {
    return from_benchmarks(file);
  } catch (const std::exception& error) {
    throw InputError(path.string() + ": not the JSON of kerf bench: " + error.what());
  }
}

}  // namespace kerf::bench
