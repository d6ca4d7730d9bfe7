#include "tuner/json.hpp"

#include <array>

#include "tuner/error.hpp"

namespace kerf {
namespace {

constexpr std::array<std::string_view, 7> status_names{
    "ok", "unsupported", "wrong", "crashed", "unbuilt", "failed", "timed_out"};

double rounded(double microseconds) { return to_nanoseconds(microseconds); }

Samples rounded(Samples samples) {
  for (double& sample : samples) sample = rounded(sample);
  return samples;
}

}  // namespace

Json as_json(const std::map<std::string, Value>& fields) {
  Json json = Json::object();
  for (const auto& [key, held] : fields) {
    json[key] = std::visit([](const auto& plain) { return Json(plain); }, held);
  }
  return json;
}

Json as_json(const DeviceModel& device) {
  return {{"name", device.name}, {"compute_units", device.compute_units}};
}

Json as_json(const Freshness& freshness) {
  Json json{
      {"source", freshness.source}, {"compiler", freshness.compiler}, {"kokkos", freshness.kokkos}};
  if (!freshness.library.empty()) json["library"] = freshness.library;
  return json;
}

Json as_json(const Candidate& candidate) {
  return {{"variant", candidate.variant}, {"config", as_json(values_of(candidate.config))}};
}

Json as_json(const Trial& trial) {
  Json json{{"status", status_names.at(static_cast<std::size_t>(trial.status))},
            {"samples_us", rounded(trial.samples_us)},
            {"setup_us", rounded(trial.setup_us)},
            {"extra_bytes", trial.extra_bytes}};
  if (!trial.error.empty()) json["error"] = trial.error;
  return json;
}

Json as_json(const Entry& entry) {
  Json variants = Json::array();
  for (const auto& best : entry.best_of_variant) {
    variants.push_back(as_json(best.candidate));
    variants.back()["time_us"] = rounded(best.time_us);
    variants.back()["setup_us"] = rounded(best.setup_us);
  }
  Json json{{"problem", as_json(entry.problem)},
            {"device", as_json(entry.device)},
            {"variant", entry.winner.variant},
            {"config", as_json(values_of(entry.winner.config))},
            {"time_us", rounded(entry.time_us)},
            {"baseline_us", entry.baseline_us ? Json(rounded(*entry.baseline_us)) : Json()},
            {"floor_us", rounded(entry.floor_us)},
            {"flops", entry.flops},
            {"bytes", entry.bytes},
            {"setup_us", rounded(entry.setup_us)},
            {"extra_bytes", entry.extra_bytes},
            {"break_even_calls", entry.break_even_calls ? Json(*entry.break_even_calls) : Json()},
            {"cache", entry.cache},
            {"samples_us", rounded(entry.samples_us)},
            {"baseline_samples_us", rounded(entry.baseline_samples_us)},
            {"best_of_variant", variants},
            {"freshness", as_json(entry.freshness)},
            {"provenance", as_json(entry.provenance)}};
  if (entry.energy_uj) json["energy_uj"] = rounded(*entry.energy_uj);
  if (!entry.imported.empty()) json["imported"] = as_json(entry.imported);
  return json;
}

Value value_from_json(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.dump();
  return json.get<std::string>();
}

std::map<std::string, Value> values_from_json(const Json& json) {
  std::map<std::string, Value> values;
  for (const auto& [name, value] : json.get_ref<const Json::object_t&>())
    values[name] = value_from_json(value);
  return values;
}

DeviceModel device_from_json(const Json& json) {
  return {json.at("name"), json.at("compute_units")};
}

Candidate candidate_from_json(const Json& json) {
  return {json.at("variant"), config_of(values_from_json(json.at("config")))};
}

Trial trial_from_json(const Json& json) {
  const std::string status = json.at("status");
  const auto* named = std::find(status_names.begin(), status_names.end(), status);
  if (named == status_names.end()) throw InputError(status + " is not a status");
  Trial trial{static_cast<Status>(named - status_names.begin()), json.at("samples_us"),
              json.value("error", ""), json.at("setup_us"), json.at("extra_bytes")};
  if (trial.status == Status::ok && trial.samples_us.empty()) throw InputError("no samples");
  return trial;
}

void print_json(const Json& json) { std::puts(to_text(json, 2).c_str()); }

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return std::string(message.substr(message.find("] ") + 2));
}

}  // namespace kerf
