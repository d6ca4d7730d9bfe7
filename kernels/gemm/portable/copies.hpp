#pragma once

#include "kernels/gemm/variant.hpp"

// Copies of operands in a form that a faster kernel can take.
namespace kerf::gemm {

enum class Conversion {
  none,
  f8_to_bf16,
  /// Each f32 matrix becomes three of bf16, largest first, whose sum it is.
  f32_to_planes,
};

struct MatrixCopy {
  const void* from = nullptr;
  void* to = nullptr;
  Storage source, target;
  std::int64_t batch = 0;
};

/// Both in one launch. `element_bytes` is the sources'.
void copy_matrices(int element_bytes, Conversion conversion, const MatrixCopy& first,
                   const MatrixCopy& second, const Queue& queue);

/// A and B as `wanted` stores them. Only what differs from `own` is copied. Padding stays zero.
class CopiedInputs {
 public:
  CopiedInputs(const Problem& own, const Problem& wanted, Conversion conversion,
               const Queue& queue);

  [[nodiscard]] bool is_empty() const { return a_.batch + b_.batch == 0; }

  /// Queues the copies, and returns the operands to use in their place.
  Operands operator()(Operands operands) const;

 private:
  int element_bytes_;
  Conversion conversion_;
  Queue queue_;
  MatrixCopy a_, b_;
  Buffer a_copy_, b_copy_;
};

/// The same sizes, with every stored column of A and B on a 16-byte boundary after the conversion.
/// With planes, a stride is that of one plane.
Problem with_aligned_inputs(const Problem& own, Conversion conversion);

/// Keeps a variant to the problems whose copies a plan may hold.
void require_room_for_copies(Space& space, const Problem& own, Conversion conversion);

inline constexpr double most_bytes_of_copies = 0x1p31;

}  // namespace kerf::gemm
