#pragma once

#include "kernels/sparse/key.hpp"
#include "kernels/sparse/variant.hpp"
#include "kernels/task.hpp"

namespace kerf::sparse {

Family spmv_family();
Family spmm_family();

/// For a matrix in memory. `source` is the file that holds it, or empty.
std::unique_ptr<Task> make_task(const Problem& problem, std::shared_ptr<const Matrix> matrix,
                                std::string source);

/// The variants must outlive the testbed.
std::unique_ptr<Testbed> make_testbed(const Problem& problem, std::shared_ptr<const Matrix> matrix,
                                      const Variants& variants, const Queue& queue);

}  // namespace kerf::sparse
