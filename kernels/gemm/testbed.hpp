#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/measure/product_testbed.hpp"

namespace kerf::gemm {

/// What the testbeds of both kinds of batch do alike.
class GemmTestbed : public ProductTestbed {
 public:
  Run prepare(const Candidate& candidate) final;

 protected:
  GemmTestbed(const Problem& problem, const Variants& variants, const Dense& result, int align,
              const Queue& queue)
      : ProductTestbed(result, align, problem.beta_is_zero, problem.deterministic, queue),
        problem_(problem),
        variants_(variants) {}

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] virtual Operands operands() const = 0;

 private:
  Problem problem_;
  const Variants& variants_;
};

std::unique_ptr<Testbed> make_testbed(const Problem& problem, const Variants& variants,
                                      const Queue& queue);

double testbed_bytes(const Problem& problem);

/// For a batch that is given by pointers.
std::unique_ptr<Testbed> make_listed_testbed(const Problem& problem, const Variants& variants,
                                             const Queue& queue);

/// What one of its products adds.
double listed_testbed_bytes(const Problem& single);

}  // namespace kerf::gemm
