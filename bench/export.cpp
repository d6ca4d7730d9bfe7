// A table's trials in T4, the results format that Kernel Tuner and KTT share.

#include "bench/commands.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/journal.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

Json result_of(const RecordedTrial& record) {
  const std::map<Status, const char*> invalidity{
      {Status::ok, "correct"},        {Status::unsupported, "constraints"},
      {Status::wrong, "correctness"}, {Status::crashed, "runtime"},
      {Status::unbuilt, "compile"},   {Status::failed, "runtime"},
      {Status::timed_out, "timeout"}};
  const Trial& trial = record.trial;
  Json configuration = as_json(values_of(record.candidate.config));
  configuration.emplace("variant", record.candidate.variant);
  Samples times_ms = trial.samples_us;
  for (double& time : times_ms) time /= 1e3;
  Json measurements = Json::array();
  if (trial.status == Status::ok)
    measurements.push_back({{"name", "time"}, {"value", median(times_ms)}, {"unit", "ms"}});
  return {{"configuration", configuration},
          {"times", {{"runtimes", times_ms}}},
          {"invalidity", invalidity.at(trial.status)},
          {"correctness", trial.status == Status::ok ? 1 : 0},
          {"measurements", measurements},
          {"objectives", Json::array({"time"})},
          {"problem", as_json(record.context->problem)},
          {"device", as_json(record.context->device)}};
}

}  // namespace

int export_trials(const Arguments& arguments) {
  const std::string& table = arguments.table;
  std::set<ProblemKey> wanted;
  for (const Item& item : read_workload(arguments.workload))
    wanted.insert(identifying(item.task->key()));
  Json results = Json::array();
  for (const RecordedTrial& record : trials_of(table)) {
    if (wanted.empty() || wanted.contains(identifying(record.context->problem)))
      results.push_back(result_of(record));
  }
  if (results.empty()) throw InputError(table + ".journal: holds no such trials");
  print_json({{"schema_version", "1.0.0"},
              {"metadata", {{"timeunit", "milliseconds"}}},
              {"results", results}});
  return done;
}

}  // namespace kerf::bench
