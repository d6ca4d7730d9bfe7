#include "kernels/gemm/testbed.hpp"

#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/reference.hpp"
#include "kernels/measure/product_testbed.hpp"

namespace kerf::gemm {
namespace {

std::int64_t bytes_of(const Problem& problem, const Storage& storage) {
  return storage.span(problem.batch) * size_of(problem.type);
}

class GemmTestbed final : public ProductTestbed {
 public:
  GemmTestbed(const Problem& problem, const Variants& variants, const Queue& queue)
      : ProductTestbed({problem.type, problem.c(), problem.batch, nullptr}, problem.align,
                       problem.beta_is_zero, problem.deterministic, queue),
        problem_(problem),
        variants_(variants),
        a_(queue, bytes_of(problem, problem.a()), problem.align),
        b_(queue, bytes_of(problem, problem.b()), problem.align),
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
    fill_random({problem_.type, problem_.a(), problem_.batch, a_.data()}, 1, queue());
    fill_random({problem_.type, problem_.b(), problem_.batch, b_.data()}, 2, queue());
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
    bytes += GuardedBuffer::total_bytes(bytes_of(problem, storage));
  }
  return static_cast<double>(bytes);
}

}  // namespace kerf::gemm
