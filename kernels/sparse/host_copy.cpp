#include "kernels/sparse/host_copy.hpp"

#include <fmt/format.h>

#include "tuner/files.hpp"

namespace kerf::sparse {

std::shared_ptr<const Matrix> structure_on_host(const Problem& problem, const Queue& queue) {
  const auto fetch = [&](auto number, const void* from, std::int64_t count) {
    std::vector<decltype(number)> numbers(count);
    if (problem.a.nnz > 0) queue.copy(numbers.data(), from, count * sizeof(number));
    queue.wait();
    return numbers;
  };
  const Csr& a = problem.a;
  Matrix matrix{a.cols, {}, fetch(std::int32_t{}, a.columns, a.nnz), {}, problem.survey};
  if (a.offsets.is_wide) {
    matrix.offsets = fetch(std::int64_t{}, a.offsets.data, a.rows + 1);
  } else {
    const auto narrow = fetch(std::int32_t{}, a.offsets.data, a.rows + 1);
    matrix.offsets.assign(narrow.begin(), narrow.end());
  }
  return std::make_shared<Matrix>(std::move(matrix));
}

void write_structure(const Matrix& matrix, const std::filesystem::path& path) {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate pattern general\n{} {} {}\n",
                                 matrix.rows(), matrix.cols, matrix.nnz());
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    for (std::int64_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i)
      fmt::format_to(std::back_inserter(text), "{} {}\n", row + 1, matrix.columns[i] + 1);
  }
  write_atomically(path, text);
}

}  // namespace kerf::sparse
