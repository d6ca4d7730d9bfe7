#include "kernels/transpose/task.hpp"

#include <cmath>

#include "kerf/config.hpp"
#include "kernels/crew.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/transpose/arrays.hpp"
#include "kernels/transpose/exchange.hpp"
#include "kernels/transpose/key.hpp"
#include "kernels/transpose/mpi/testbed.hpp"

namespace kerf::transpose {
namespace {

class PermuteTestbed final : public Testbed {
 public:
  PermuteTestbed(const Problem& problem, const Queue& queue)
      : problem_(problem),
        queue_(queue),
        from_(queue, Arrays::capacity_for(problem, 0) * size_of(problem.type)),
        to_(queue, from_.bytes()),
        arrays_(problem, 0, {from_.data(), to_.data()}, queue) {}

  Run prepare(const Candidate& candidate) override {
    return
        [this, plan = transpose::prepare(problem_, candidate, queue_)] { arrays_.run_cycle(plan); };
  }

  std::optional<std::string> fault_of(const Run& run) override {
    return arrays_.fault_of([&](int, const void*, void*) { run(); }, 1);
  }

 private:
  Problem problem_;
  Queue queue_;
  Buffer from_, to_;
  Arrays arrays_;
};

class TransposeTask final : public Task {
 public:
  explicit TransposeTask(Problem problem) : problem_(std::move(problem)) {}

  [[nodiscard]] ProblemKey key() const override { return key_of(problem_); }
  [[nodiscard]] std::string text() const override { return to_text(problem_); }
  [[nodiscard]] int ranks() const override {
    return problem_.kind == Kind::permute ? 0 : problem_.ranks;
  }

  [[nodiscard]] std::map<std::string, double> facts() const override {
    return {
        {"elements", static_cast<double>(problem_.grid[0] * problem_.grid[1] * problem_.grid[2])}};
  }

  /// What the first rank's device must read and write, for all the ranks that share it.
  [[nodiscard]] Cost cost() const override {
    double least = HUGE_VAL;
    for (const std::int64_t rows : problem_.row_counts()) {
      double elements = 0;
      for (const auto& step : problem_.steps()) {
        for (const BoxCopy& box : exchange_of(problem_, static_cast<int>(rows), 0, step).receives) {
          elements += static_cast<double>(box.elements());
        }
      }
      least = std::min(least, elements);
    }
    return {0, 2 * least * size_of(problem_.type) * (is_local() ? 1 : Crew::ranks_per_gpu())};
  }

  [[nodiscard]] double testbed_bytes() const override {
    const double array =
        static_cast<double>(Arrays::capacity_for(problem_, 0)) * size_of(problem_.type);
    // A transpose's plan has buffers for sending and receiving, and a race holds two plans.
    const int arrays = Arrays::count_for(problem_) + (problem_.kind == Kind::transpose ? 4 : 0);
    return array * arrays * (is_local() ? 1 : Crew::ranks_per_memory());
  }

  [[nodiscard]] std::map<std::string, Freshness> variants() const override {
    return freshness_by_name(list());
  }

  [[nodiscard]] std::vector<Candidate> baselines(const Queue& queue) const override {
    return baselines_of(list(), problem_, queue);
  }

  [[nodiscard]] std::vector<NamedSpace> spaces(const Queue& queue) const override {
    return spaces_of(list(), list().size(), problem_, queue);
  }

  [[nodiscard]] std::optional<double> distance(const ProblemKey& stored) const override {
    return transpose::distance(problem_, stored);
  }

  [[nodiscard]] Choice choose(const Table& table, const Queue& queue) const override {
    return transpose::choose(problem_, table, queue);
  }

  [[nodiscard]] std::unique_ptr<Testbed> testbed(const Queue& queue) const override {
#if defined(KERF_WITH_MPI)
    if (!is_local()) return lead_testbed(problem_, queue);
#endif
    return std::make_unique<PermuteTestbed>(problem_, queue);
  }

 private:
  [[nodiscard]] bool is_local() const { return problem_.kind == Kind::permute; }
  [[nodiscard]] const Variants& list() const { return variants_for(problem_.kind); }

  Problem problem_;
};

template <Kind kind>
std::unique_ptr<Task> parse_task(const Fields& fields) {
  if (kind != Kind::permute && !Crew::is_possible())
    throw InputError("this kerf was built without MPI");
  Problem problem = parse(kind, fields);
  if (Crew::size() > 0)
    problem.ranks_per_node = std::min(problem.ranks_per_node, Crew::ranks_per_node());
  return std::make_unique<TransposeTask>(problem);
}

}  // namespace

Family family(Kind kind) {
  return {name_of(kind), keys_of(kind),
          kind == Kind::permute ? parse_task<Kind::permute>
          : kind == Kind::halo  ? parse_task<Kind::halo>
                                : parse_task<Kind::transpose>};
}

Choice choose_or_tune(const Problem& problem, const Table& table, const Queue& queue,
                      const SelfTuning& tuning) {
  Choice choice = choose(problem, table, queue);
  if (choice.match == Match::exact) return choice;
  record_miss(to_text(problem));
  const auto tuned = tune_now(TransposeTask(problem), table, queue, tuning);
  return tuned ? choose(problem, *tuned, queue) : choice;
}

Choice choose(const Problem& problem, const Table& table, const Queue& queue) {
  const Variants& variants = variants_for(problem.kind);
  const auto attempt = [&](const Candidate& candidate) {
    variant_to_run(variants, problem, candidate, queue);
  };
  return choose_by(attempt, variants, problem, baselines_of(variants, problem, queue).front(),
                   table, queue, Libraries::linked);
}

Plan prepare(const Problem& problem, const Candidate& candidate, const Queue& queue) {
  return variant_to_run(variants_for(problem.kind), problem, candidate, queue)
      .prepare(problem, candidate.config, queue);
}

}  // namespace kerf::transpose
