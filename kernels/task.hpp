#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/choice.hpp"
#include "kernels/fields.hpp"
#include "kernels/measure/timer.hpp"
#include "tuner/space.hpp"

namespace kerf {

/// A problem's operands on the device, with the right answer.
class Testbed {
 public:
  /// Queues one solution of the problem, through the plan that an application would call.
  using Run = std::function<void()>;

  virtual ~Testbed() = default;

  /// Throws Unsupported if the candidate cannot run the problem.
  virtual Run prepare(const Candidate& candidate) = 0;

  /// Runs it and says what it did wrong, if anything.
  virtual std::optional<std::string> fault_of(const Run& run) = 0;

  virtual double sample_us(const Run& run, Timer& timer) { return timer.sample_us(run); }

  /// What the samples so far showed besides their times.
  [[nodiscard]] virtual Provenance notes() const { return {}; }
};

/// The least that any solution must compute and move.
struct Cost {
  double flops = 0;
  double bytes = 0;
};

/// A problem of any family, as the program handles it.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual ProblemKey key() const = 0;
  /// The problem as an inline workload.
  [[nodiscard]] virtual std::string text() const = 0;
  /// The MPI ranks that it needs; 0 if it needs no MPI.
  [[nodiscard]] virtual int ranks() const { return 0; }
  /// What `kerf inspect` shows besides the key and the cost.
  [[nodiscard]] virtual std::map<std::string, double> facts() const { return {}; }
  [[nodiscard]] virtual Cost cost() const = 0;
  /// A user's own kernel, whose cost is unknown and whose search may take days.
  [[nodiscard]] virtual bool is_users() const { return false; }
  [[nodiscard]] virtual double testbed_bytes() const = 0;

  [[nodiscard]] virtual std::map<std::string, Freshness> variants() const = 0;
  /// What the user had without kerf: the fastest of these is the baseline.
  [[nodiscard]] virtual std::vector<Candidate> baselines(const Queue& queue) const = 0;
  /// The baselines' first.
  [[nodiscard]] virtual std::vector<NamedSpace> spaces(const Queue& queue) const = 0;
  /// Changes with spaces that the variants' freshness does not cover.
  [[nodiscard]] virtual std::string space_version() const { return ""; }
  /// How unlike a stored problem is; nothing if its winner says little about this one.
  [[nodiscard]] virtual std::optional<double> distance(const ProblemKey& stored) const = 0;
  /// What a plan would run, given the table. With an empty table, that is the first baseline.
  /// May throw NeedsDevice if the queue takes no work.
  [[nodiscard]] virtual Choice choose(const Table& table, const Queue& queue) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Testbed> testbed(const Queue& queue) const = 0;
  /// Whether it is short enough for its time to depend on the pages that its operands get, and
  /// cheap enough to set up again.
  [[nodiscard]] virtual bool depends_on_placement(const Device& /*device*/) const { return false; }
  /// Whether its testbed ends a run that takes too long.
  [[nodiscard]] virtual bool limits_its_trials() const { return false; }

  /// A problem whose baseline shows the device's rate for one way to do this one's arithmetic.
  struct Peak {
    std::unique_ptr<Task> task;
    double products = 1;  ///< Its operations for each of this one's.
  };

  /// None if arithmetic cannot be the limit.
  [[nodiscard]] virtual std::vector<Peak> peaks(const Device& /*device*/) const { return {}; }
};

/// With the timer's eviction buffer, and a plan's workspace.
inline double bytes_to_tune(const Task& task, const Device& device) {
  return task.testbed_bytes() + 3.0 * static_cast<double>(device.cache_bytes) + (256 << 20);
}

struct Family {
  std::string_view name;
  std::span<const std::string_view> keys;
  /// Throws InputError.
  std::function<std::unique_ptr<Task>(const Fields&)> parse;
  /// What its stored problems hold besides `keys`, having found it out.
  std::span<const std::string_view> derived_keys = {};
};

std::span<const Family> families();

/// Before any workload is read.
void add_family(const Family& family);

/// Throws InputError.
const Family& family_named(std::string_view name);

/// For a problem that names none: the first family that knows the most of its keys.
const Family& family_for(const Fields& fields);

}  // namespace kerf
