#pragma once

#include "kernels/gemm/variant.hpp"
#include "kernels/task.hpp"

namespace kerf::gemm {

Family family();

/// The variants must outlive the task and its testbeds.
std::unique_ptr<Task> make_task(const Problem& problem, const Variants& variants);

}  // namespace kerf::gemm
