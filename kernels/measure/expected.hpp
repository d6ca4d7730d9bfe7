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
  /// If set, in device memory: the only `count` elements of the storage that belong to them.
  const std::int64_t* offsets = nullptr;
  std::int64_t count = -1;

  [[nodiscard]] std::int64_t elements() const {
    return count >= 0 ? count : storage.rows * storage.columns * batch;
  }
  [[nodiscard]] KERF_ANYWHERE std::int64_t offset_of(std::int64_t element) const {
    return offsets != nullptr ? offsets[element] : storage.offset_of(element);
  }
};

/// Fills the matrices, and not the gaps between their columns.
void fill_random(const Dense& matrices, int seed, const Queue& queue);
void fill_random_f8(const Dense& matrices, int seed, const Queue& queue);

/// Where a product's errors come from, besides the rounding of its sums.
struct Roundoff {
  std::int64_t terms;          ///< In the longest sum.
  double of_each_product = 0;  ///< Relative.
  bool truncates = false;      ///< As matrix units do, which 16-bit types always may use.
};

/// What each element of a result should be, in double precision, and the sum of the sizes of its
/// terms. It starts as beta times the result's present content, and a reference adds the products.
class Expected {
 public:
  Expected(const Dense& result, c128 beta, Roundoff roundoff, const Queue& queue);

  static std::int64_t bytes_per_element(Scalar type) { return is_complex_type(type) ? 20 : 12; }

  /// Packed, as double or c128.
  [[nodiscard]] const Buffer& values() const { return values_; }
  [[nodiscard]] float* magnitudes() const { return magnitudes_.data<float>(); }

  /// The first element outside its bound. Every element is then poisoned, so that only stray
  /// writes are left in the result's buffer.
  [[nodiscard]] std::optional<std::int64_t> first_mismatch_then_poison() const;

 private:
  Dense result_;
  Roundoff roundoff_;
  Queue queue_;
  Buffer values_;
  Buffer magnitudes_;
};

}  // namespace kerf
