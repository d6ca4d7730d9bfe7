#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/commands.hpp"
#include "bench/csv.hpp"
#include "bench/measurements.hpp"
#include "bench/text.hpp"
#include "tuner/error.hpp"
#include "tuner/json.hpp"
#include "tuner/pairing.hpp"

namespace kerf::bench {
namespace {

using Sides = std::array<std::vector<Measurement>, 2>;
using Pair = std::array<const Measurement*, 2>;
using Rows = std::vector<std::vector<std::string>>;

const Measurement& either(const Pair& pair) { return *(pair[0] != nullptr ? pair[0] : pair[1]); }

/// One device on each side is paired with the other. Of several, each is paired with itself.
std::vector<Pair> pairs_of(const Sides& sides) {
  std::vector<ProblemKey> problems;
  bool has_many_devices = false;
  for (const auto& side : sides) {
    for (const Measurement& one : side) {
      problems.push_back(one.problem);
      has_many_devices |= one.device != side.front().device;
    }
  }
  const std::vector<ProblemKey> keys = pairing_keys(problems);
  std::map<std::pair<std::string, ProblemKey>, std::size_t> places;
  std::vector<Pair> pairs;
  auto key = keys.begin();
  for (const int side : {0, 1}) {
    for (const Measurement& one : sides.at(side)) {
      const auto place =
          places.try_emplace({has_many_devices ? one.device : "", *key++}, pairs.size()).first;
      if (place->second == pairs.size()) pairs.emplace_back();
      pairs[place->second].at(side) = &one;
    }
  }
  return pairs;
}

/// The conditions in which the paired measurements differ, with their values on each side.
std::map<std::string, std::array<std::set<std::string>, 2>> differences_in(
    const std::vector<Pair>& pairs) {
  std::map<std::string, std::array<std::set<std::string>, 2>> values;
  for (const Pair& pair : pairs) {
    if (pair[0] == nullptr || pair[1] == nullptr) continue;
    for (const int side : {0, 1}) {
      values["device"].at(side).insert(pair.at(side)->device);
      for (const auto& [name, value] : pair.at(side)->conditions) {
        if (!value.empty()) values[name].at(side).insert(value);
      }
    }
  }
  std::erase_if(values, [](const auto& named) { return named.second[0] == named.second[1]; });
  return values;
}

bool differ_in_precision(const std::vector<Pair>& pairs) {
  std::map<std::string, std::set<bool>> sides_of_untyped;
  for (const Pair& pair : pairs) {
    if (pair[0] != nullptr && pair[1] != nullptr) continue;
    ProblemKey problem = either(pair).problem;
    problem.erase("type");
    sides_of_untyped[label_of(problem)].insert(pair[0] != nullptr);
  }
  return std::ranges::any_of(sides_of_untyped,
                             [](const auto& one) { return one.second.size() == 2; });
}

class Findings {
 public:
  Findings(const Sides& sides, double threshold) : pairs_(pairs_of(sides)) {
    const auto timing = [](const Measurement* one) {
      return one != nullptr ? std::optional(one->timing) : std::nullopt;
    };
    std::vector<std::pair<std::optional<Timing>, std::optional<Timing>>> timings;
    timings.reserve(pairs_.size());
    for (const Pair& pair : pairs_) {
      auto& [a, b] = timings.emplace_back(timing(pair[0]), timing(pair[1]));
      if (a && b && pair[0]->device != pair[1]->device) a->clock_mhz = 0;
    }
    comparison_ = compare_timings(timings, threshold);
    for (const Change& change : comparison_.changes)
      ++counts_[std::string(to_text(change.verdict))];

    const Fields unfair{
        {"cache", "cache mode"}, {"fill", "input fill"}, {"effort", "tuning effort"}};
    for (const auto& [name, values] : differences_in(pairs_)) {
      differences_[name] = {{"a", values[0]}, {"b", values[1]}};
      const auto list = [](const auto& all) {
        return all.empty() ? "not given" : fmt::format("{}", fmt::join(all, ", "));
      };
      notes_.push_back(fmt::format("{}: {} in A, {} in B", name, list(values[0]), list(values[1])));
      if (unfair.contains(name) && !values[0].empty() && !values[1].empty())
        warnings.push_back(fmt::format("the {} differs ({} against {})", unfair.at(name),
                                       list(values[0]), list(values[1])));
    }
    if (differ_in_precision(pairs_))
      warnings.emplace_back("some problems differ only in precision, and are not paired");
  }

  [[nodiscard]] bool has_pairs() const {
    return comparison_.overall.ratio || counts_.contains("wrong");
  }
  [[nodiscard]] bool is_regression() const {
    return counts_.contains("slower") || counts_.contains("wrong") ||
           comparison_.overall.verdict == Verdict::slower;
  }

  [[nodiscard]] Json json() const {
    const auto change_json = [](const Change& change) {
      return Json{{"verdict", to_text(change.verdict)},
                  {"ratio", change.ratio ? Json(*change.ratio) : Json()},
                  {"p_value", change.p_value}};
    };
    const auto time = [](const Measurement* one) {
      return has_time(one) ? Json(one->timing.median_us) : Json();
    };
    Json results = Json::array();
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      results.push_back({{"problem", as_json(either(pairs_[i]).problem)},
                         {"a_us", time(pairs_[i][0])},
                         {"b_us", time(pairs_[i][1])}});
      results.back().update(change_json(comparison_.changes[i]));
    }
    return {{"results", results},   {"overall", change_json(comparison_.overall)},
            {"counts", counts_},    {"environment", differences_},
            {"warnings", warnings}, {"regression", is_regression()}};
  }

  [[nodiscard]] Rows rows() const {
    const auto time = [](const Measurement* one) {
      return has_time(one) ? fmt::format("{:.2f}", one->timing.median_us) : "";
    };
    Rows rows{{"problem", "a_us", "b_us", "b_over_a", "verdict"}};
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const Change& change = comparison_.changes[i];
      rows.push_back({label_of(either(pairs_[i]).problem), time(pairs_[i][0]), time(pairs_[i][1]),
                      change.ratio ? fmt::format("{:.3f}", *change.ratio) : "",
                      std::string(to_text(change.verdict))});
    }
    return rows;
  }

  [[nodiscard]] std::vector<std::string> summary() const {
    std::vector<std::string> counts;
    for (const auto& [verdict, count] : counts_)
      counts.push_back(fmt::format("{} {}", count, verdict));
    std::vector<std::string> lines = notes_;
    lines.push_back(fmt::format("{}; B over A, geometric mean: {:.3f} ({})",
                                fmt::join(counts, ", "), comparison_.overall.ratio.value_or(NAN),
                                to_text(comparison_.overall.verdict)));
    return lines;
  }

  std::vector<std::string> warnings;

 private:
  static bool has_time(const Measurement* one) { return one != nullptr && !one->timing.is_wrong; }

  std::vector<Pair> pairs_;
  Comparison comparison_;
  std::map<std::string, int> counts_;
  Json differences_ = Json::object();
  std::vector<std::string> notes_;
};

std::string markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|&!~#").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

void print(const Findings& findings, const std::string& format) {
  if (format == "json") return print_json(findings.json());
  const Rows rows = findings.rows();
  if (format == "text") print_columns(rows, "<>>><");
  for (const auto& row : rows) {
    if (format == "csv") fmt::print("{}\n", csv_line(row));
    if (format != "markdown") continue;
    for (const std::string& cell : row) fmt::print("| {} ", markdown(cell));
    fmt::print("|\n{}", &row == &rows.front() ? "|---|--:|--:|--:|---|\n" : "");
  }
  if (format == "csv") return;
  fmt::print("\n");
  for (const std::string& line : findings.summary())
    fmt::print("{}\n", format == "text" ? printable(line) : "- " + markdown(line));
}

}  // namespace

int compare(const Arguments& arguments) {
  const Sides sides{read_measurements(arguments.files.at(0)),
                    read_measurements(arguments.files.at(1))};
  const Findings findings(sides, arguments.threshold_percent / 100);
  for (const std::string& warning : findings.warnings)
    fmt::print(stderr, "kerf: warning: {}\n", printable(warning));
  if (!findings.has_pairs())
    throw InputError(
        fmt::format("{} and {} have no problem in common", arguments.files[0], arguments.files[1]));
  print(findings, arguments.json ? "json" : arguments.format);
  return findings.is_regression() ? finding : done;
}

}  // namespace kerf::bench
