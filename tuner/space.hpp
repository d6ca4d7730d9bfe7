#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tuner/candidate.hpp"

namespace kerf {

/// A place in a space: the number of the choice on each axis.
using Point = std::vector<std::uint32_t>;

/// The configs of one variant for one problem and device: the product of its axes, less what
/// its rules exclude. A space with no axis holds the one empty config.
class Space {
 public:
  using Rule = std::function<bool(const Config&)>;

  Space& axis(const std::string& name, const std::vector<std::int64_t>& values);

  /// An axis of parameters that only exist together, such as the extents of a compiled tile.
  Space& axis(std::vector<Config> choices);

  /// A config that breaks this rule cannot run. `demand` completes "the variant needs ...".
  Space& require(std::string demand, Rule rule);
  Space& require(std::string demand, std::same_as<bool> auto holds) {
    return require(std::move(demand), [holds](const Config&) { return holds; });
  }

  /// A config that breaks this rule would run, but is not worth timing. Such rules see only
  /// configs that can run.
  Space& prefer(Rule rule);
  Space& prefer(std::same_as<bool> auto holds) {
    return prefer([holds](const Config&) { return holds; });
  }

  /// Without the rules of `prefer`.
  [[nodiscard]] Space unpruned() const;

  /// No other points exist, as in a recorded space. Comes last, and takes no rules.
  Space& only(std::vector<Point> points);
  [[nodiscard]] bool is_list() const { return only_ != nullptr; }

  /// The configs worth timing, first axis slowest.
  [[nodiscard]] std::vector<Config> enumerate() const;
  [[nodiscard]] std::vector<Point> points() const;

  /// The number of points before any rule.
  [[nodiscard]] double product() const;
  [[nodiscard]] Config config_at(const Point& point) const;
  [[nodiscard]] std::optional<Point> point_of(const Config& config) const;
  [[nodiscard]] bool is_worth_timing(const Config& config) const;

  /// Why `config`, perhaps read from a table, cannot run; nothing if it can.
  [[nodiscard]] std::optional<std::string> objection(const Config& config) const;

  [[nodiscard]] const std::vector<std::vector<Config>>& axes() const { return axes_; }

 private:
  struct Requirement {
    std::string demand;
    Rule holds;
  };

  [[nodiscard]] const Requirement* first_broken(const Config& config) const;

  std::vector<std::vector<Config>> axes_;
  std::vector<Requirement> requirements_;
  std::vector<Rule> preferences_;
  std::shared_ptr<const std::vector<Point>> only_;
};

struct NamedSpace {
  std::string variant;
  Space space;
};

/// Every config worth timing, in the spaces' order.
std::vector<Candidate> candidates_in(const std::vector<NamedSpace>& spaces);

}  // namespace kerf
