#include "kernels/gemm/testbed.hpp"

#include "kernels/gemm/dispatch.hpp"
#include "kernels/gemm/reference.hpp"

namespace kerf::gemm {
namespace {

class StridedTestbed final : public GemmTestbed {
 public:
  StridedTestbed(const Problem& p, const Variants& variants, const Queue& queue)
      : GemmTestbed(p, variants, {p.type, p.c(), p.batch, nullptr}, p.align, queue),
        a_(queue, p.a().span(p.batch) * p.input_bytes(), p.align),
        b_(queue, p.b().span(p.batch) * p.input_bytes(), p.align) {
    start({&a_, &b_});
  }

 private:
  [[nodiscard]] Operands operands() const override {
    return {alpha, a_.data(), b_.data(), beta(), result().data};
  }

  void fill_inputs() override {
    const Problem& p = problem();
    const auto fill = p.has_f8_inputs ? fill_random_f8 : fill_random;
    fill({p.type, p.a(), p.batch, a_.data()}, 1, queue());
    fill({p.type, p.b(), p.batch, b_.data()}, 2, queue());
  }

  [[nodiscard]] Expected reference() const override {
    return gemm::reference(problem(), operands(), queue());
  }

  GuardedBuffer a_, b_;
};

}  // namespace

Testbed::Run GemmTestbed::prepare(const Candidate& candidate) {
  return [plan = gemm::prepare(variants_, problem_, candidate, queue()), own = operands()] {
    plan(own);
  };
}

std::unique_ptr<Testbed> make_testbed(const Problem& problem, const Variants& variants,
                                      const Queue& queue) {
  return std::make_unique<StridedTestbed>(problem, variants, queue);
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
