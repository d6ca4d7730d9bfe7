#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "kernels/fields.hpp"

// One line of a vendor library's log. Each reader gives nothing for a line that is not its kind.
namespace kerf::bench {

/// The line is a call, but no problem of kerf's is exactly that call. The message says why.
struct Unrepresentable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::optional<Fields> cublaslt_call(std::string_view line);

/// rocblas-bench and hipblaslt-bench.
std::optional<Fields> rocm_bench_call(std::string_view line);

std::optional<Fields> tunableop_call(std::string_view line);

/// Without empty pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// A log's names and values, which remembers what was not asked for.
class Attributes {
 public:
  void add(std::string_view name, std::string_view value) { values_[std::string(name)] = value; }

  /// Without a default, a missing name makes the call unrepresentable.
  std::string take(const std::string& name, const std::optional<std::string>& if_absent = {});

  /// Anything that is left may change what the call computes.
  void refuse_rest(std::initializer_list<std::string_view> harmless) const;

 private:
  Fields values_;
};

}  // namespace kerf::bench
