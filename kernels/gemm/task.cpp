#include "kernels/gemm/task.hpp"

#include "kernels/dispatch.hpp"
#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/key.hpp"
#include "kernels/gemm/listing.hpp"
#include "kernels/gemm/testbed.hpp"
#include "kernels/integers.hpp"

namespace kerf::gemm {
namespace {

double flops_of(const Problem& p) {
  return (is_complex_type(p.type) ? 8 : 2) * static_cast<double>(p.batch) *
         static_cast<double>(p.m * p.n) * static_cast<double>(p.k);
}

double least_bytes_of(const Problem& p) {
  const auto elements = [&](const Storage& storage) {
    return static_cast<double>(storage.stride == 0 ? at_most(1, p.batch) : p.batch) *
           static_cast<double>(storage.rows * storage.columns);
  };
  const double read = p.has_products() ? elements(p.a()) + elements(p.b()) : 0;
  return read * p.input_bytes() + (p.beta_is_zero ? 1 : 2) * elements(p.c()) * size_of(p.type);
}

/// Of a measure of strided problems, over the products of a batch that is given by pointers.
double sum_over(const Problem& problem, double (*measure)(const Problem&)) {
  if (!problem.is_listed()) return measure(problem);
  // One product stands for equal ones, and the first of drawn sizes for the rest.
  Problem sample = problem;
  if (!problem.sizes)
    sample.batch = at_most(problem.batching == Batching::pointers ? 1 : 100000, problem.batch);
  double total = 0;
  for (const Sizes& sizes : sizes_of(sample)) total += measure(single_problem(problem, sizes));
  return total == 0
             ? 0
             : total * static_cast<double>(problem.batch) / static_cast<double>(sample.batch);
}

class GemmTask final : public Task {
 public:
  GemmTask(const Problem& problem, const Variants& variants)
      : problem_(problem), variants_(variants) {}

  [[nodiscard]] ProblemKey key() const override { return key_of(problem_); }
  [[nodiscard]] std::string text() const override { return to_text(problem_); }
  [[nodiscard]] bool depends_on_placement(const Device& device) const override {
    return device.is_gpu && !problem_.is_listed() &&
           cost().bytes <= 3.0 * static_cast<double>(device.cache_bytes);
  }

  [[nodiscard]] double testbed_bytes() const override {
    if (!problem_.is_listed()) return gemm::testbed_bytes(problem_);
    return sum_over(problem_, listed_testbed_bytes);
  }

  [[nodiscard]] Cost cost() const override {
    return {sum_over(problem_, flops_of), sum_over(problem_, least_bytes_of)};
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
    return (problem_.is_listed() ? make_listed_testbed : make_testbed)(problem_, variants_, queue);
  }

  [[nodiscard]] std::vector<Peak> peaks(const Device& device) const override {
    // On a GPU, tiles of the usual sizes come out in whole waves over the compute units.
    const std::int64_t side = device.is_gpu ? 4096 : 768;
    const std::int64_t rows = device.is_gpu ? round_up(64 * device.model.compute_units, 256) : side;
    std::vector<Peak> all;
    const auto add = [&](std::string_view type, const char* accuracy, double products) {
      for (const char* transposed : {"trans_b", "trans_a"}) {
        const Problem peak = parse({{"m", std::to_string(rows)},
                                    {"n", std::to_string(side)},
                                    {"k", std::to_string(side)},
                                    {transposed, "T"},
                                    {"type", std::string(type)},
                                    {"accuracy", accuracy}});
        all.push_back({make_task(peak, variants_for(peak)), products});
        if (!device.is_gpu) break;
      }
    };
    add(problem_.has_f8_inputs ? "f8" : to_text(problem_.type),
        problem_.accuracy == Accuracy::tf32 ? "tf32" : "strict", 1);
    // Tensor cores can do strict f32 in f64, and split f32 as six products of bf16.
    if (device.is_gpu && problem_.type == Scalar::f32) add("f64", "strict", 1);
    if (device.is_gpu && problem_.accuracy == Accuracy::split) add("bf16", "strict", 6);
    return all;
  }

 private:
  Problem problem_;
  const Variants& variants_;
};

}  // namespace

Family family() {
  return {"gemm", keys, [](const Fields& fields) {
            const Problem problem = parse(fields);
            return make_task(problem, variants_for(problem));
          }};
}

std::unique_ptr<Task> make_task(const Problem& problem, const Variants& variants) {
  return std::make_unique<GemmTask>(problem, variants);
}

}  // namespace kerf::gemm
