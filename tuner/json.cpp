#include "tuner/json.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "tuner/error.hpp"

namespace kerf {
namespace {

constexpr std::array<std::string_view, 4> status_names{"ok", "unsupported", "wrong", "crashed"};

// No timer here resolves less than a nanosecond, and further digits would triple the file.
double rounded(double microseconds) { return std::round(microseconds * 1e3) / 1e3; }

Samples rounded(Samples samples) {
  for (double& sample : samples) sample = rounded(sample);
  return samples;
}

template <class Read>
auto field(const Json& object, const char* name, Read read) {
  if (!object.is_object()) throw InputError("expected an object");
  const auto found = object.find(name);
  if (found == object.end()) throw InputError(fmt::format("\"{}\" is missing", name));
  try {
    return read(*found);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("\"{}\": {}", name, cause_of(error)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("\"{}\": {}", name, error.what()));
  }
}

template <class Read>
auto optional_field(const Json& object, const char* name, Read read) {
  using Result = decltype(read(object));
  return object.is_object() && !object.contains(name) ? Result{} : field(object, name, read);
}

std::string text(const Json& json) { return json.get<std::string>(); }

std::int64_t integer(const Json& json) {
  if (!json.is_number_integer()) throw InputError(to_text(json) + " is not a whole number");
  return json.get<std::int64_t>();
}

double duration(const Json& json) {
  if (!json.is_number() || json < 0) throw InputError(to_text(json) + " is not a time");
  return json.get<double>();
}

template <auto read>
auto or_null(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(read(json));
}

Value value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return text(json);
  return integer(json);
}

template <auto read>
auto list_of(const Json& json) {
  if (!json.is_array()) throw InputError("expected a list");
  std::vector<decltype(read(json))> list;
  list.reserve(json.size());
  for (const auto& item : json) list.push_back(read(item));
  return list;
}

template <auto read>
auto map_of(const Json& json) {
  if (!json.is_object()) throw InputError("expected an object");
  std::map<std::string, decltype(read(json))> map;
  for (const auto& item : json.items()) map.emplace(item.key(), read(item.value()));
  return map;
}

DeviceModel device(const Json& json) {
  return {field(json, "name", text),
          static_cast<int>(optional_field(json, "compute_units", integer))};
}

Freshness freshness(const Json& json) {
  return {optional_field(json, "source", text), optional_field(json, "compiler", text),
          optional_field(json, "kokkos", text), optional_field(json, "library", text)};
}

VariantBest variant_best(const Json& json) {
  return {candidate_from_json(json), field(json, "time_us", duration),
          optional_field(json, "setup_us", duration)};
}

Status status(const Json& json) {
  const auto* found = std::find(status_names.begin(), status_names.end(), text(json));
  if (found == status_names.end()) throw InputError(to_text(json) + " is not a status");
  return static_cast<Status>(found - status_names.begin());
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
  return {{"variant", candidate.variant}, {"config", candidate.config}};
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
  return {{"problem", as_json(entry.problem)},
          {"device", as_json(entry.device)},
          {"variant", entry.winner.variant},
          {"config", entry.winner.config},
          {"time_us", rounded(entry.time_us)},
          {"baseline_us", entry.baseline_us ? Json(rounded(*entry.baseline_us)) : Json()},
          {"floor_us", rounded(entry.floor_us)},
          {"setup_us", rounded(entry.setup_us)},
          {"extra_bytes", entry.extra_bytes},
          {"break_even_calls", entry.break_even_calls ? Json(*entry.break_even_calls) : Json()},
          {"cache", entry.cache},
          {"samples_us", rounded(entry.samples_us)},
          {"baseline_samples_us", rounded(entry.baseline_samples_us)},
          {"best_of_variant", variants},
          {"freshness", as_json(entry.freshness)},
          {"provenance", as_json(entry.provenance)}};
}

std::map<std::string, Value> values_from_json(const Json& json) { return map_of<value>(json); }

DeviceModel device_from_json(const Json& json) { return device(json); }

Candidate candidate_from_json(const Json& json) {
  return {field(json, "variant", text), field(json, "config", map_of<integer>)};
}

Trial trial_from_json(const Json& json) {
  Trial trial{field(json, "status", status), field(json, "samples_us", list_of<duration>),
              optional_field(json, "error", text), field(json, "setup_us", duration),
              field(json, "extra_bytes", integer)};
  if (trial.status == Status::ok && trial.samples_us.empty()) throw InputError("no samples");
  return trial;
}

Entry entry_from_json(const Json& json) {
  Entry entry;
  entry.problem = field(json, "problem", map_of<value>);
  field(json["problem"], "family", text);
  entry.device = field(json, "device", device);
  entry.winner = candidate_from_json(json);
  entry.time_us = field(json, "time_us", duration);
  entry.baseline_us = field(json, "baseline_us", or_null<duration>);
  entry.floor_us = field(json, "floor_us", duration);
  entry.setup_us = optional_field(json, "setup_us", duration);
  entry.extra_bytes = optional_field(json, "extra_bytes", integer);
  entry.break_even_calls = optional_field(json, "break_even_calls", or_null<integer>);
  entry.cache = optional_field(json, "cache", text);
  entry.samples_us = optional_field(json, "samples_us", list_of<duration>);
  entry.baseline_samples_us = optional_field(json, "baseline_samples_us", list_of<duration>);
  entry.best_of_variant = optional_field(json, "best_of_variant", list_of<variant_best>);
  entry.freshness = optional_field(json, "freshness", freshness);
  entry.provenance = optional_field(json, "provenance", map_of<value>);
  return entry;
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return std::string(message.substr(message.find("] ") + 2));
}

}  // namespace kerf
