#include "kernels/gemm/task.hpp"

#include "kernels/dispatch.hpp"
#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/key.hpp"
#include "kernels/gemm/testbed.hpp"
#include "kernels/integers.hpp"

namespace kerf::gemm {
namespace {

class GemmTask final : public Task {
 public:
  GemmTask(const Problem& problem, const Variants& variants)
      : problem_(problem), variants_(variants) {}

  [[nodiscard]] ProblemKey key() const override { return key_of(problem_); }
  [[nodiscard]] std::string text() const override { return to_text(problem_); }
  [[nodiscard]] double testbed_bytes() const override { return gemm::testbed_bytes(problem_); }

  [[nodiscard]] Cost cost() const override {
    const auto batch = static_cast<double>(problem_.batch);
    const auto elements = [&](const Storage& storage) {
      const double distinct = storage.stride == 0 ? std::min(batch, 1.0) : batch;
      return distinct * static_cast<double>(storage.rows * storage.columns);
    };
    const double c = elements(problem_.c());
    const double read =
        problem_.has_products() ? elements(problem_.a()) + elements(problem_.b()) : 0;
    return {(is_complex_type(problem_.type) ? 8 : 2) * c * static_cast<double>(problem_.k),
            (read + (problem_.beta_is_zero ? c : 2 * c)) * size_of(problem_.type)};
  }

  [[nodiscard]] std::map<std::string, Freshness> variants() const override {
    return freshness_by_name(variants_);
  }

  [[nodiscard]] std::vector<Candidate> baselines(const Queue& queue) const override {
    return baselines_of(variants_, problem_, queue);
  }

  [[nodiscard]] std::vector<NamedSpace> spaces(const Queue& queue) const override {
    return gemm::spaces(variants_, problem_, queue);
  }

  [[nodiscard]] std::optional<double> distance(const ProblemKey& stored) const override {
    return gemm::distance(problem_, stored);
  }

  [[nodiscard]] Choice choose(const Table& table, const Queue& queue) const override {
    return gemm::choose(variants_, problem_, table, queue).choice;
  }

  [[nodiscard]] std::unique_ptr<Testbed> testbed(const Queue& queue) const override {
    return make_testbed(problem_, variants_, queue);
  }

  [[nodiscard]] std::unique_ptr<Task> peak_task(const Device& device) const override {
    // On a GPU, tiles of the usual sizes come out in whole waves over the compute units.
    const std::int64_t side = device.is_gpu ? 4096 : 768;
    const std::int64_t rows = device.is_gpu ? round_up(64 * device.model.compute_units, 256) : side;
    return make_task(parse({{"m", std::to_string(rows)},
                            {"n", std::to_string(side)},
                            {"k", std::to_string(side)},
                            {"trans_b", "T"},
                            {"type", std::string(to_text(problem_.type))}}),
                     variants_);
  }

 private:
  Problem problem_;
  const Variants& variants_;
};

}  // namespace

Family family() {
  return {"gemm", keys, [](const Fields& fields) {
            const Problem problem = parse(fields);
            return make_task(problem, variants_for(problem.type));
          }};
}

std::unique_ptr<Task> make_task(const Problem& problem, const Variants& variants) {
  return std::make_unique<GemmTask>(problem, variants);
}

}  // namespace kerf::gemm
