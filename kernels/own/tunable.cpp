#include "kernels/own/tunable.hpp"

#include "kernels/own/task.hpp"
#include "kernels/runtime/session.hpp"
#include "tuner/error.hpp"
#include "tuner/evaluator.hpp"

namespace kerf {
namespace {

class ExperimentTestbed final : public Testbed {
 public:
  ExperimentTestbed(Experiment experiment, const Queue& queue)
      : experiment_(std::move(experiment)), queue_(queue) {
    if (!experiment_.run || !experiment_.spoil || !experiment_.is_right)
      throw InputError("an Experiment needs run, spoil and is_right");
    if (!fault_of([] {}))
      throw InputError("is_right passes a spoiled output, so it checks nothing");
  }

  Run prepare(const Candidate& candidate) override {
    return [this, config = candidate.config] {
      try {
        experiment_.run(config);
      } catch (const std::exception& error) {
        // Kokkos throws for a team or a scratch size that the device refuses.
        throw TrialFailure(Status::failed, error.what());
      }
    };
  }

  std::optional<std::string> fault_of(const Run& run) override {
    experiment_.spoil();
    run();
    queue_.wait();
    return experiment_.is_right() ? std::nullopt : std::optional("it failed the check");
  }

 private:
  Experiment experiment_;
  Queue queue_;
};

std::unique_ptr<Task> task_of(const Tunable& tunable, const Sizes& sizes) {
  own::Problem problem{{sizes.begin(), sizes.end()}, tunable.name + ":" + to_text(sizes)};
  problem.key["family"] = tunable.name;
  problem.space = [&tunable, sizes](const Device& device) { return tunable.space(sizes, device); };
  problem.freshness = {tunable.version, kernel_compiler(), kokkos_version(), ""};
  problem.testbed = [&tunable, sizes](const Queue& queue) {
    return std::make_unique<ExperimentTestbed>(tunable.set_up(sizes), queue);
  };
  return own::make_task(std::move(problem));
}

}  // namespace

Family own::family_of(const Tunable& tunable) {
  const auto keys =
      std::make_shared<std::vector<std::string_view>>(tunable.sizes.begin(), tunable.sizes.end());
  return {tunable.name, *keys, [&tunable, keys](const Fields& fields) {
            const FieldReader reader(fields, *keys);
            Sizes sizes;
            for (const std::string& name : tunable.sizes) sizes[name] = reader.size(name);
            return task_of(tunable, sizes);
          }};
}

Choice look_up(const Tunable& tunable, const Sizes& sizes, const Table& table) {
  Fields fields;
  for (const auto& [name, size] : sizes) fields[name] = std::to_string(size);
  return own::family_of(tunable).parse(fields)->choose(table, Queue());
}

}  // namespace kerf
