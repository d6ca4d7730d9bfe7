#include "bench/recorded_space.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

// Unordered: the ordered kind searches an object's keys one by one, and a cache has many.
using CacheJson = nlohmann::json;

constexpr std::size_t space_limit_mib = 2048;

/// An interrupted run leaves the cache unclosed, perhaps within its last line.
CacheJson parse_cache(const std::string& text) {
  for (const std::size_t end : {text.size(), text.rfind('\n')}) {
    std::string whole(trimmed(std::string_view(text).substr(0, end)));
    if (whole.ends_with(',')) whole.pop_back();
    for (const char* closing : {"", "}}"}) {
      if (CacheJson::accept(whole + closing)) return CacheJson::parse(whole + closing);
    }
  }
  return CacheJson::parse(text);
}

Config choice_of(const std::string& name, const CacheJson& value) {
  const bool is_whole =
      value.is_number() && value > -1e15 && value < 1e15 && value == value.get<std::int64_t>();
  if (is_whole) return {{name, value.get<std::int64_t>()}};
  if (value.is_structured() && !value.empty() && value.front().is_structured())
    throw InputError("a value of " + name + " is nested");
  return {textual(name, value.is_string() ? value.get<std::string>() : value.dump())};
}

RecordedSpace space_in(const CacheJson& cache) {
  const auto names = cache.at("tune_params_keys").get<std::vector<std::string>>();
  RecordedSpace recorded;
  for (const std::string& name : names) {
    std::vector<Config> choices;
    for (const CacheJson& value : cache.at("tune_params").at(name))
      choices.push_back(choice_of(name, value));
    recorded.space.axis(std::move(choices));
  }
  const auto times = std::make_shared<std::map<Point, std::optional<double>>>();
  recorded.best_us = HUGE_VAL;
  for (const auto& [key, result] : cache.at("cache").get_ref<const CacheJson::object_t&>()) {
    Config config;
    for (const std::string& name : names) config.merge(choice_of(name, result.at(name)));
    const auto point = recorded.space.point_of(config);
    if (!point) throw InputError(fmt::format("\"{:.80}\" has a value that tune_params lacks", key));
    const CacheJson& time = result.contains("time") ? result["time"] : CacheJson();
    if (time == "InvalidConfig") continue;
    auto& time_us = (*times)[*point];
    // Old versions write 1e20 for a failure.
    if (time.is_number() && time > 0 && time < 1e19) time_us = 1e3 * time.get<double>();
    recorded.best_us = std::min(recorded.best_us, time_us.value_or(HUGE_VAL));
  }
  if (std::isinf(recorded.best_us)) throw InputError("no config in it has a time");
  recorded.size = times->size();
  recorded.time_us = [times, axes = recorded.space](const Config& config) {
    return times->at(*axes.point_of(config));
  };
  std::vector<Point> points;
  for (const auto& [point, time] : *times) points.push_back(point);
  recorded.space.only(std::move(points));
  return recorded;
}

}  // namespace

RecordedSpace read_kernel_tuner_cache(const std::filesystem::path& path) {
  const std::string text = read_file(path, space_limit_mib);
  try {
    return space_in(parse_cache(text));
  } catch (const Json::exception& error) {
    throw InputError(path.string() + ": not a Kernel Tuner cache: " + cause_of(error));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

}  // namespace kerf::bench
