#include "kernels/measure/product_testbed.hpp"
#include "kernels/sparse/dispatch.hpp"
#include "kernels/sparse/reference.hpp"
#include "kernels/sparse/task.hpp"

namespace kerf::sparse {
namespace {

/// The matrix's structure with random values: a file's own may be zeros or ones, which hide faults.
class SparseTestbed final : public ProductTestbed {
 public:
  SparseTestbed(const Problem& p, std::shared_ptr<const Matrix> matrix, const Variants& variants,
                const Queue& queue)
      : ProductTestbed({p.type, p.y(), 1, nullptr}, 16, p.beta_is_zero, p.deterministic, queue),
        problem_(p),
        matrix_(std::move(matrix)),
        variants_(variants),
        offsets_(queue, (p.a.rows + 1) * (p.a.offsets.is_wide ? 8 : 4)),
        columns_(queue, 4 * p.a.nnz),
        values_(queue, size_of(p.type) * p.a.nnz),
        x_(queue, size_of(p.type) * p.x().span()),
        operands_{alpha, values_.data(), x_.data(), beta(), result().data} {
    problem_.a.offsets.data = offsets_.data();
    problem_.a.columns = static_cast<const std::int32_t*>(columns_.data());
    problem_.a.values = values_.data();
    start({&offsets_, &columns_, &values_, &x_});
  }

  Run prepare(const Candidate& candidate) override {
    return [plan = sparse::prepare(variants_, problem_, candidate, queue()), operands = operands_] {
      plan.run(operands);
    };
  }

 private:
  template <class Number>
  void upload(const std::vector<Number>& numbers, const GuardedBuffer& to) const {
    if (!numbers.empty()) queue().copy(to.data(), numbers.data(), numbers.size() * sizeof(Number));
    queue().wait();
  }

  void fill_inputs() override {
    if (problem_.a.offsets.is_wide) {
      upload(matrix_->offsets, offsets_);
    } else {
      upload(std::vector<std::int32_t>(matrix_->offsets.begin(), matrix_->offsets.end()), offsets_);
    }
    upload(matrix_->columns, columns_);
    fill_random({problem_.type, {problem_.a.nnz, 1, 1, 0}, 1, values_.data()}, 1, queue());
    fill_random({problem_.type, problem_.x(), 1, x_.data()}, 2, queue());
  }

  [[nodiscard]] Expected reference() const override {
    return sparse::reference(problem_, operands_, queue());
  }

  Problem problem_;
  std::shared_ptr<const Matrix> matrix_;
  const Variants& variants_;
  GuardedBuffer offsets_, columns_, values_, x_;
  Operands operands_;
};

}  // namespace

std::unique_ptr<Testbed> make_testbed(const Problem& problem, std::shared_ptr<const Matrix> matrix,
                                      const Variants& variants, const Queue& queue) {
  return std::make_unique<SparseTestbed>(problem, std::move(matrix), variants, queue);
}

}  // namespace kerf::sparse
