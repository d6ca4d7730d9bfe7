#pragma once

#include "kernels/sparse/input/matrix.hpp"
#include "kernels/sparse/variant.hpp"
#include "kernels/task.hpp"

namespace kerf::sparse {

Family spmv_family();
Family spmm_family();

/// The problem with that matrix, and with X and Y packed.
Problem with_matrix(Problem options, const Matrix& matrix);

/// The variants must outlive the testbed.
std::unique_ptr<Testbed> make_testbed(const Problem& problem, std::shared_ptr<const Matrix> matrix,
                                      const Variants& variants, const Queue& queue);

}  // namespace kerf::sparse
