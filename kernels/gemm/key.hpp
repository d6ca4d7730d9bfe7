#pragma once

#include <array>
#include <optional>
#include <string>

#include "kernels/fields.hpp"
#include "kernels/gemm/problem.hpp"
#include "tuner/identity.hpp"

// A GEMM problem as users write it and as tables store it.
namespace kerf::gemm {

inline constexpr std::array<std::string_view, 19> keys{
    "m",        "n",     "k",    "type",  "trans_a",       "trans_b",
    "batch",    "lda",   "ldb",  "ldc",   "stride_a",      "stride_b",
    "stride_c", "alpha", "beta", "align", "deterministic", "accuracy",
    "batching"};

/// Throws InputError.
Problem parse(const Fields& fields);

ProblemKey key_of(const Problem& problem);

/// "gemm:m=512,n=512,k=512,type=f64,trans_a=T,trans_b=N,batch=1"
std::string to_text(const Problem& problem);

/// How unlike the two are; nothing if the stored problem's winner says little about the other.
std::optional<double> distance(const Problem& wanted, const ProblemKey& stored);

}  // namespace kerf::gemm
