#include "kernels/sparse/input/matrix.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "kernels/runtime/host.hpp"
#include "kernels/sparse/input/generators.hpp"
#include "kernels/sparse/input/matrix_market.hpp"
#include "kernels/sparse/input/threads.hpp"
#include "tuner/error.hpp"

namespace kerf::sparse {
namespace {

Matrix tiled(const Matrix& block, std::int64_t count, const std::string& source) {
  const auto times = [&](std::int64_t size) {
    return static_cast<double>(size) * static_cast<double>(count);
  };
  require_host_memory(source, times(std::max({block.rows(), block.cols, std::int64_t{1}})),
                      times(block.nnz()));
  Matrix matrix{block.cols * count, std::vector<std::int64_t>(block.rows() * count + 1),
                std::vector<std::int32_t>(block.nnz() * count), block.values};
  for (long double* sum : {&matrix.values.real, &matrix.values.imaginary, &matrix.values.squares}) {
    *sum *= count;
  }
  in_parts(count, 1, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t copy = first; copy < end; ++copy) {
      std::transform(block.offsets.begin() + 1, block.offsets.end(),
                     matrix.offsets.begin() + 1 + copy * block.rows(),
                     [&](std::int64_t offset) { return offset + copy * block.nnz(); });
      std::transform(block.columns.begin(), block.columns.end(),
                     matrix.columns.begin() + copy * block.nnz(), [&](std::int32_t column) {
                       return static_cast<std::int32_t>(column + copy * block.cols);
                     });
    }
  });
  return matrix;
}

Matrix read(const std::string& source) {
  if (std::error_code ignored; std::filesystem::exists(source, ignored))
    return read_matrix_market(source);
  if (auto generated = generate(source)) return std::move(*generated);
  throw InputError(
      source +
      ": no such file, nor one of the generators stencil7_N, stencil27_N, fem3_N and rmatN");
}

}  // namespace

void Matrix::take_survey() {
  const Csr csr{rows(), cols, nnz(), {offsets.data(), true}, columns.data()};
  survey = {};
  std::mutex mutex;
  in_parts(rows(), rows_worth_a_thread, [&](std::int64_t first, std::int64_t end) {
    Survey part;
    for (std::int64_t row = first; row < end; ++row) part += survey_row(csr, row);
    const std::scoped_lock lock(mutex);
    survey += part;
  });
}

void require_host_memory(const std::string& source, double rows, double entries) {
  if (rows > most_rows)
    throw InputError(source + ": more than the limit of 2^31 - 1 rows or columns");
  const double needed = 8 * rows + 4 * entries;
  if (needed > static_cast<double>(available_host_memory()) / 2) {
    throw InputError(
        fmt::format("{}: does not fit in memory: it has {:.3g} entries", source, entries));
  }
}

std::shared_ptr<const Matrix> load_matrix(const std::string& source, std::int64_t tile) {
  // A workload is read whole before any of it is tuned, and may be larger than the memory.
  static const std::int64_t budget = available_host_memory() / 8;
  static std::map<std::pair<std::string, std::int64_t>, std::shared_ptr<const Matrix>> kept;
  static std::int64_t kept_bytes = 0;
  if (const auto found = kept.find({source, tile}); found != kept.end()) return found->second;
  if (kept_bytes > budget) {
    kept.clear();
    kept_bytes = 0;
  }
  Matrix matrix = tile == 1 ? read(source) : tiled(*load_matrix(source, 1), tile, source);
  matrix.take_survey();
  kept_bytes += 8 * matrix.rows() + 4 * matrix.nnz();
  return kept[{source, tile}] = std::make_shared<const Matrix>(std::move(matrix));
}

}  // namespace kerf::sparse
