#pragma once

#include <optional>

#include "kernels/runtime/queue.hpp"
#include "kernels/scalar.hpp"
#include "kernels/storage.hpp"

namespace kerf {

/// Dense matrices in device memory.
struct Dense {
  Scalar type;
  Storage storage;
  std::int64_t batch;
  void* data;

  [[nodiscard]] std::int64_t elements() const { return storage.rows * storage.columns * batch; }
};

/// Fills the matrices, and not the gaps between their columns.
void fill_random(const Dense& matrices, int seed, const Queue& queue);

/// What each element of a result should be, in double precision, and the sum of the sizes of its
/// terms. It starts as beta times the result's present content, and a reference adds the products.
class Expected {
 public:
  /// The products are sums of at most `terms`.
  Expected(const Dense& result, c128 beta, std::int64_t terms, const Queue& queue);

  static std::int64_t bytes_per_element(Scalar type) { return is_complex_type(type) ? 20 : 12; }

  /// Packed, as double or c128.
  [[nodiscard]] const Buffer& values() const { return values_; }
  [[nodiscard]] float* magnitudes() const { return magnitudes_.data<float>(); }

  /// The first element outside its bound. Every element is then poisoned, so that only stray
  /// writes are left in the result's buffer.
  [[nodiscard]] std::optional<std::int64_t> first_mismatch_then_poison() const;

 private:
  Dense result_;
  std::int64_t terms_;
  Queue queue_;
  Buffer values_;
  Buffer magnitudes_;
};

}  // namespace kerf
