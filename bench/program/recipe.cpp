#include "bench/program/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "bench/program/constraint.hpp"
#include "kernels/own/task.hpp"
#include "tuner/error.hpp"
#include "tuner/files.hpp"
#include "tuner/json.hpp"

namespace kerf::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_values = 10000;
constexpr std::size_t largest_source_mib = 256;

const std::regex& placeholder() {
  static const std::regex pattern(R"(\{([A-Za-z_]\w{0,63})\})");
  return pattern;
}

void refuse_other_keys(const Json& object, const std::vector<std::string_view>& keys) {
  Fields fields;
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) fields[name];
  const FieldReader reader(fields, keys);
}

void require_name(const std::string& name, const std::map<std::string, Value>& taken) {
  if (!std::regex_match("{" + name + "}", placeholder()))
    throw InputError(fmt::format("'{}' is not a name of letters, digits and _", name));
  if (taken.contains(name) || name == "dir" || name == "family" || name == "file" ||
      name == "program" || name == "calls")
    throw InputError(fmt::format("the name '{}' is taken", name));
}

/// JSON's true and false are passed on as those words.
Value parameter_value(const Json& json) {
  return json.is_boolean() ? Value(json.dump()) : value_from_json(json);
}

class RecipeReader {
 public:
  explicit RecipeReader(const fs::path& path) : json_(read_json(path, 16)), path_(path) {}

  Recipe read(const Fields& overrides) {
    recipe_.folder = fs::absolute(path_).parent_path();
    recipe_.name = path_.stem().string();
    take("", [](const Json& all) {
      refuse_other_keys(all, {"name", "problem", "parameters", "constraints", "default", "build",
                              "run", "check", "environment", "time", "timeout_s", "sources"});
      for (const char* name : {"parameters", "run", "time"}) {
        if (!all.contains(name)) throw InputError(fmt::format("\"{}\" is missing", name));
      }
    });
    take("name", [&](const Json& name) { recipe_.name = name; });
    take("problem", [&](const Json& values) { take_problem(values); });
    take("", [&](const Json&) { override_problem(overrides); });
    take("parameters", [&](const Json& lists) { take_parameters(lists); });
    take("constraints", [&](const Json& list) { take_constraints(list); });
    take("default", [&](const Json& values) { take_default(values); });
    take("build", [&](const Json& words) { recipe_.build = command_from(words); });
    take("run", [&](const Json& words) { recipe_.run = command_from(words); });
    take("check", [&](const Json& words) { recipe_.check = command_from(words); });
    take("environment", [&](const Json& variables) {
      variables.get_to(recipe_.environment);
      for (const auto& [name, text] : recipe_.environment) require_known_names(text);
    });
    take("time", [&](const Json& source) { take_time(source); });
    take("timeout_s", [&](const Json& seconds) {
      recipe_.timeout_seconds = seconds;
      if (recipe_.timeout_seconds <= 0) throw InputError("must be above 0");
    });
    take("", [&](const Json&) { take_digest(); });
    return recipe_;
  }

 private:
  /// The empty name stands for the whole file.
  void take(const std::string& name, const std::function<void(const Json&)>& use) const {
    const std::string place = path_.string() + (name.empty() ? ": " : ": \"" + name + "\": ");
    try {
      if (name.empty() || json_.contains(name)) use(name.empty() ? json_ : json_[name]);
    } catch (const Json::exception& error) {
      throw InputError(place + cause_of(error));
    } catch (const std::exception& error) {
      throw InputError(place + error.what());
    }
  }

  void take_problem(const Json& values) {
    for (const auto& [name, value] : values.get_ref<const Json::object_t&>()) {
      require_name(name, {});
      names_[name] = recipe_.problem[name] = parameter_value(value);
    }
  }

  void override_problem(Fields overrides) {
    for (auto& [name, value] : recipe_.problem) {
      const auto given = overrides.extract(overrides.contains(name) ? name : lower_case(name));
      if (!given) continue;
      const Json number = Json::parse(given.mapped(), nullptr, false);
      names_[name] = value = number.is_number() ? value_from_json(number) : given.mapped();
    }
    if (!overrides.empty())
      throw InputError(fmt::format("its problem has no '{}'", overrides.begin()->first));
  }

  void take_parameters(const Json& lists) {
    for (const auto& [name, list] : lists.get_ref<const Json::object_t&>()) {
      require_name(name, names_);
      if (!list.is_array() || list.empty() || list.size() > most_values)
        throw InputError(fmt::format("'{}' needs a list of 1 to {} values", name, most_values));
      std::vector<Config> choices;
      std::set<Value> seen;
      for (const Json& json : list) {
        const Value value = parameter_value(json);
        if (seen.insert(value).second) choices.push_back(config_of({{name, value}}));
      }
      names_[name] = parameter_value(list.front());
      recipe_.space.axis(std::move(choices));
    }
  }

  void take_constraints(const Json& list) {
    for (const auto& expression : list.get<std::vector<std::string>>()) {
      try {
        recipe_.space.require(expression, constraint_from(expression, names_));
      } catch (const InputError& error) {
        throw InputError(fmt::format("{:.80}: {}", expression, error.what()));
      }
    }
  }

  void take_default(const Json& values) {
    auto all = values_of(recipe_.space.config_at(Point(recipe_.space.axes().size())));
    for (const auto& [name, value] : values.get_ref<const Json::object_t&>())
      all[name] = parameter_value(value);
    recipe_.usual = config_of(all);
    if (const auto objection = recipe_.space.objection(*recipe_.usual))
      throw InputError(*objection);
  }

  void require_known_names(const std::string& text) const {
    for (std::sregex_iterator found(text.begin(), text.end(), placeholder()), end; found != end;
         ++found) {
      // ${NAME} belongs to a shell that the user runs.
      const bool is_shells = found->position() > 0 && text[found->position() - 1] == '$';
      if (!is_shells && !names_.contains(found->str(1)) && found->str(1) != "dir")
        throw InputError(found->str() + " is no parameter, and no value of the problem");
    }
  }

  [[nodiscard]] Command command_from(const Json& words) const {
    if (!words.is_array() || words.empty())
      throw InputError("needs a list of the program and its arguments; no shell splits a line");
    Command command;
    for (const Json& word : words) {
      require_known_names(command.emplace_back(to_text(value_from_json(word))));
    }
    return command;
  }

  void take_time(const Json& source) {
    if (source == "wall") return;
    if (!source.is_object()) throw InputError("is \"wall\", or has a \"pattern\" and a \"unit\"");
    refuse_other_keys(source, {"pattern", "file", "unit"});
    const std::map<std::string, double> units{{"s", 1e6}, {"ms", 1e3}, {"us", 1}, {"ns", 1e-3}};
    const auto unit = units.find(source.at("unit"));
    if (unit == units.end()) throw InputError("the unit is one of s, ms, us, ns");
    recipe_.time = {source.value("pattern", R"(^\s*([-+.\deE]+)\s*$)"), source.value("file", ""),
                    unit->second};
    require_known_names(recipe_.time.file);
    if (std::regex(recipe_.time.pattern).mark_count() != 1)
      throw InputError("the pattern needs one group, around the number");
  }

  /// Unless they are listed, the sources are the files that the first command names, less what
  /// it seems to write.
  void take_digest() {
    const Command& first = recipe_.build.empty() ? recipe_.run : recipe_.build;
    std::vector<std::string> sources;
    for (std::size_t i = 0; i < first.size(); ++i) {
      std::error_code ignored;  // A word may be too long for a file name.
      const fs::path file = recipe_.folder / first[i];
      const bool is_output = (i > 0 && first[i - 1] == "-o") || first[i] == recipe_.time.file ||
                             std::ranges::count(recipe_.check, first[i]) > 0;
      if (!is_output && is_regular_file(file, ignored) &&
          file_size(file) >> 20 < largest_source_mib)
        sources.push_back(first[i]);
    }
    std::string content;
    for (const char* name : {"build", "run", "check", "environment", "time", "timeout_s"})
      content += to_text(json_.value(name, Json()));
    for (const std::string& source : json_.value("sources", sources))
      content += digest_of(read_file(recipe_.folder / source, largest_source_mib));
    recipe_.digest = digest_of(content);
    recipe_.space_digest = digest_of(to_text(json_));
  }

  Json json_;
  fs::path path_;
  Recipe recipe_;
  std::map<std::string, Value> names_;
};

std::unique_ptr<Task> parse(Fields fields) {
  const auto file = fields.extract("file");
  if (!file) throw InputError("'file' is missing");
  const auto recipe = std::make_shared<const Recipe>(RecipeReader(file.mapped()).read(fields));
  own::Problem problem{recipe->problem, "command:file=" + file.mapped()};
  for (const auto& [name, value] : recipe->problem)
    problem.text += "," + name + "=" + to_text(value);
  problem.key.insert(
      {{"family", std::string("command")}, {"file", file.mapped()}, {"program", recipe->name}});
  problem.space = [recipe](const Device&) { return recipe->space; };
  problem.space_version = recipe->space_digest;
  problem.usual = recipe->usual;
  problem.freshness.source = recipe->digest;
  problem.testbed = [recipe](const Queue&) { return program_testbed(recipe); };
  problem.limits_its_trials = true;
  return own::make_task(std::move(problem));
}

}  // namespace

std::string filled(const std::string& text, const std::map<std::string, Value>& values) {
  std::string done;
  std::string rest = text;
  for (std::smatch found; std::regex_search(rest, found, placeholder()); rest = found.suffix()) {
    done += found.prefix();
    const auto value = values.find(found[1]);
    done += value == values.end() || done.ends_with('$') ? found.str() : to_text(value->second);
  }
  return done + rest;
}

Family program_family() {
  static constexpr std::array<std::string_view, 1> keys{"file"};
  static constexpr std::array<std::string_view, 1> derived_keys{"program"};
  return {"command", keys, parse, derived_keys};
}

}  // namespace kerf::bench
