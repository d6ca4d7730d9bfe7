#include "kernels/gemm/testbed.hpp"

#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/reference.hpp"
#include "kernels/measure/product_testbed.hpp"

namespace kerf::gemm {
namespace {

class GemmTestbed final : public ProductTestbed {
 public:
  GemmTestbed(const Problem& problem, const Variants& variants, const Queue& queue)
      : ProductTestbed({problem.type, problem.c(), problem.batch, nullptr}, problem.align,
                       problem.beta_is_zero, problem.deterministic, queue),
        problem_(problem),
        variants_(variants),
        a_(queue, problem.a().span(problem.batch) * problem.input_bytes(), problem.align),
        b_(queue, problem.b().span(problem.batch) * problem.input_bytes(), problem.align),
        operands_{alpha, a_.data(), b_.data(), beta(), result().data} {
    start({&a_, &b_});
  }

  Run prepare(const Candidate& candidate) override {
    return [plan = gemm::prepare(variants_, problem_, candidate, queue()), operands = operands_] {
      plan(operands);
    };
  }

 private:
  void fill_inputs() override {
    const auto fill = problem_.has_f8_inputs ? fill_random_f8 : fill_random;
    fill({problem_.type, problem_.a(), problem_.batch, a_.data()}, 1, queue());
    fill({problem_.type, problem_.b(), problem_.batch, b_.data()}, 2, queue());
  }

  [[nodiscard]] Expected reference() const override {
    return gemm::reference(problem_, operands_, queue());
  }

  Problem problem_;
  const Variants& variants_;
  GuardedBuffer a_, b_;
  Operands operands_;
};

}  // namespace

std::unique_ptr<Testbed> make_testbed(const Problem& problem, const Variants& variants,
                                      const Queue& queue) {
  return std::make_unique<GemmTestbed>(problem, variants, queue);
}

double testbed_bytes(const Problem& problem) {
  std::int64_t bytes =
      problem.m * problem.n * problem.batch * Expected::bytes_per_element(problem.type);
  for (const Storage& storage : {problem.a(), problem.b(), problem.c()}) {
    bytes += GuardedBuffer::total_bytes(storage.span(problem.batch) * size_of(problem.type));
  }
  return static_cast<double>(bytes);
}

}  // namespace kerf::gemm
