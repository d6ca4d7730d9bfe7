#pragma once

#include <nlohmann/json.hpp>

#include "tuner/evaluator.hpp"
#include "tuner/table.hpp"

// The JSON forms that tables, journals and the program's output share.
namespace kerf {

using Json = nlohmann::ordered_json;

Json as_json(const std::map<std::string, Value>& fields);
Json as_json(const DeviceModel& device);
Json as_json(const Freshness& freshness);
Json as_json(const Candidate& candidate);
Json as_json(const Trial& trial);
Json as_json(const Entry& entry);

/// A number with a fraction becomes its text.
Value value_from_json(const Json& json);
std::map<std::string, Value> values_from_json(const Json& json);
DeviceModel device_from_json(const Json& json);
Candidate candidate_from_json(const Json& json);
Trial trial_from_json(const Json& json);

/// Throws InputError naming the file and the line.
Json read_json(const std::filesystem::path& path, std::size_t limit_mib);
Json parse_json(const std::string& content, const std::string& origin);

/// To standard output, indented.
void print_json(const Json& json);

/// Like `dump`, but bytes that are not UTF-8 (in a host or file name) are replaced, not fatal.
std::string to_text(const Json& json, int indent = -1);

/// The library's message without its identifier.
std::string cause_of(const Json::exception& error);

}  // namespace kerf
