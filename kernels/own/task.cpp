#include "kernels/own/task.hpp"

#include <cmath>

#include "tuner/error.hpp"
#include "tuner/model/frontier.hpp"

namespace kerf::own {
namespace {

class OwnTask final : public Task {
 public:
  explicit OwnTask(Problem problem) : problem_(std::move(problem)) {}

  [[nodiscard]] ProblemKey key() const override { return problem_.key; }
  [[nodiscard]] std::string text() const override { return problem_.text; }
  [[nodiscard]] Cost cost() const override { return {}; }
  [[nodiscard]] bool is_users() const override { return true; }
  [[nodiscard]] double testbed_bytes() const override { return 0; }
  [[nodiscard]] std::string space_version() const override { return problem_.space_version; }
  [[nodiscard]] bool limits_its_trials() const override { return problem_.limits_its_trials; }

  [[nodiscard]] std::map<std::string, Freshness> variants() const override {
    return {{"default", problem_.freshness}, {"tuned", problem_.freshness}};
  }

  [[nodiscard]] std::vector<Candidate> baselines(const Queue& queue) const override {
    return {{"default", usual_in(problem_.space(queue.device()))}};
  }

  [[nodiscard]] std::vector<NamedSpace> spaces(const Queue& queue) const override {
    Space space = problem_.space(queue.device());
    const Config usual = usual_in(space);
    space.prefer([usual](const Config& config) { return config != usual; });
    return {{"default", Space().axis({usual})}, {"tuned", space}};
  }

  /// Whole numbers may differ by a factor of four each; all else must match.
  [[nodiscard]] std::optional<double> distance(const ProblemKey& stored) const override {
    const ProblemKey own = identifying(problem_.key);
    if (own.size() != identifying(stored).size()) return std::nullopt;
    double total = 0;
    for (const auto& [name, value] : own) {
      if (!stored.contains(name)) return std::nullopt;
      if (stored.at(name) == value) continue;
      const auto* size = std::get_if<std::int64_t>(&value);
      const auto* other = std::get_if<std::int64_t>(&stored.at(name));
      if (size == nullptr || other == nullptr) return std::nullopt;
      const double doublings =
          std::abs(std::log2(static_cast<double>(*size) / static_cast<double>(*other)));
      if (!(doublings <= 2)) return std::nullopt;
      total += doublings;
    }
    return total;
  }

  [[nodiscard]] Choice choose(const Table& table, const Queue& queue) const override {
    // A user's space may go by any fact of the device, or ask Kokkos.
    if (!queue.takes_work()) throw NeedsDevice{};
    const Space space = problem_.space(queue.device());
    const Answer answer = lookup(
        table, {problem_.key, queue.device().model,
                [this](const ProblemKey& stored) { return distance(stored); },
                [this](const std::string&, const Entry&) { return problem_.freshness; },
                [&](const Candidate& candidate) { return !space.objection(candidate.config); }});
    return choice_of(answer, {"default", usual_in(space)});
  }

  [[nodiscard]] std::unique_ptr<Testbed> testbed(const Queue& queue) const override {
    return problem_.testbed(queue);
  }

 private:
  [[nodiscard]] Config usual_in(const Space& space) const {
    if (space.product() == 0) throw InputError(problem_.text + ": a parameter has no values");
    Config usual = problem_.usual.value_or(space.config_at(Point(space.axes().size())));
    const auto objection = space.objection(usual);
    if (!objection) return usual;
    if (problem_.usual) throw InputError(problem_.text + ": the default cannot run: " + *objection);
    const std::vector<Point> any = Frontier(space, 0).draw(1);
    if (any.empty())
      throw InputError(problem_.text + ": no config was found that meets the constraints");
    return space.config_at(any.front());
  }

  Problem problem_;
};

}  // namespace

std::unique_ptr<Task> make_task(Problem problem) {
  return std::make_unique<OwnTask>(std::move(problem));
}

}  // namespace kerf::own
