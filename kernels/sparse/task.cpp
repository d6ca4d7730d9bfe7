#include "kernels/sparse/task.hpp"

#include <cmath>

#include "kernels/dispatch.hpp"
#include "kernels/measure/expected.hpp"
#include "kernels/sparse/dispatch.hpp"
#include "kernels/sparse/key.hpp"

namespace kerf::sparse {
namespace {

class SparseTask final : public Task {
 public:
  explicit SparseTask(const Parsed& parsed)
      : source_(parsed.source),
        tile_(parsed.tile),
        values_(parsed.values),
        problem_(parsed.problem) {}

  SparseTask(const Problem& problem, std::shared_ptr<const Matrix> matrix, std::string source)
      : source_(std::move(source)),
        problem_(with_matrix(problem, *matrix)),
        held_(std::move(matrix)) {}

  [[nodiscard]] ProblemKey key() const override {
    ProblemKey key = key_of(problem_);
    if (!source_.empty()) key["matrix"] = source_;
    if (tile_ != 1) key["tile"] = tile_;
    return key;
  }

  [[nodiscard]] std::string text() const override {
    return inline_text(problem_.is_spmm ? "spmm" : "spmv", spmm_keys, key());
  }

  [[nodiscard]] std::map<std::string, double> facts() const override {
    const auto rows = static_cast<double>(std::max<std::int64_t>(problem_.a.rows, 1));
    return {{"frobenius", static_cast<double>(std::sqrt(values_.squares))},
            {"sum_real", static_cast<double>(values_.real)},
            {"sum_imag", static_cast<double>(values_.imaginary)},
            {"row_mean", static_cast<double>(problem_.a.nnz) / rows},
            {"row_std", row_deviation(problem_)},
            {"empty_rows", static_cast<double>(problem_.survey.empty_rows)}};
  }

  /// Counts no indices: a format may imply them all.
  [[nodiscard]] Cost cost() const override {
    const auto nnz = static_cast<double>(problem_.a.nnz);
    const auto columns = static_cast<double>(problem_.columns);
    const double x = std::min(static_cast<double>(problem_.a.cols), nnz);
    const double y = static_cast<double>(problem_.a.rows) * (problem_.beta_is_zero ? 1 : 2);
    return {(is_complex_type(problem_.type) ? 8 : 2) * nnz * columns,
            (nnz + (x + y) * columns) * size_of(problem_.type)};
  }

  /// With room for two converted copies, as a race needs.
  [[nodiscard]] double testbed_bytes() const override {
    const double bytes = size_of(problem_.type);
    const auto rows = static_cast<double>(problem_.a.rows);
    const double per_column =
        static_cast<double>(problem_.a.cols) * bytes +
        rows * (bytes + static_cast<double>(Expected::bytes_per_element(problem_.type)));
    return 3 * (static_cast<double>(problem_.a.nnz) * (bytes + 4) + 8 * rows) +
           per_column * static_cast<double>(problem_.columns);
  }

  [[nodiscard]] std::map<std::string, Freshness> variants() const override {
    return freshness_by_name(list());
  }

  [[nodiscard]] std::vector<Candidate> baselines(const Queue& queue) const override {
    return baselines_of(list(), problem_, queue);
  }

  [[nodiscard]] std::vector<NamedSpace> spaces(const Queue& queue) const override {
    return spaces_of(list(), problem_.has_products() ? list().size() : 1, problem_, queue);
  }

  [[nodiscard]] std::optional<double> distance(const ProblemKey& stored) const override {
    return sparse::distance(problem_, stored);
  }

  [[nodiscard]] Choice choose(const Table& table, const Queue& queue) const override {
    return sparse::choose(list(), problem_, table, queue);
  }

  [[nodiscard]] std::unique_ptr<Testbed> testbed(const Queue& queue) const override {
    auto matrix = held_ ? held_ : load_matrix(source_, tile_);
    if (key_of(with_matrix(problem_, *matrix)) != key_of(problem_)) {
      throw InputError(source_ + ": changed while kerf was running");
    }
    return make_testbed(problem_, std::move(matrix), list(), queue);
  }

 private:
  [[nodiscard]] const Variants& list() const { return variants_for(problem_.type); }

  std::string source_;
  std::int64_t tile_ = 1;
  ValueSums values_;
  Problem problem_;
  std::shared_ptr<const Matrix> held_;  ///< An application's. Those of files are read again.
};

template <bool IsSpmm>
std::unique_ptr<Task> parse_task(const Fields& fields) {
  return std::make_unique<SparseTask>(parse(fields, IsSpmm));
}

}  // namespace

std::unique_ptr<Task> make_task(const Problem& problem, std::shared_ptr<const Matrix> matrix,
                                std::string source) {
  return std::make_unique<SparseTask>(problem, std::move(matrix), std::move(source));
}

Family spmv_family() { return {"spmv", spmv_keys, parse_task<false>, derived_keys}; }
Family spmm_family() { return {"spmm", spmm_keys, parse_task<true>, derived_keys}; }

}  // namespace kerf::sparse
