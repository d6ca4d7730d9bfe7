// The baseline for f8 inputs: the vendor's first suggestion where it has one, and otherwise its
// bf16 product on widened copies, which hold the same numbers.

#include "kerf/config.hpp"
#include "kernels/gemm/built_variants.hpp"
#include "kernels/gemm/portable/copies.hpp"

namespace kerf::gemm {
namespace {

Plan prepare_f8(const Problem& own, const Config& /*config*/, const Queue& queue) {
#if defined(KERF_CUDA)
  const Variant library = vendor_algorithms_variant(own.type);
  const std::vector<Config> suggestions = library.space(own, queue).enumerate();
  if (!suggestions.empty()) return library.prepare(own, suggestions.front(), queue);
#endif
  const Problem wide = with_aligned_inputs(own, Conversion::f8_to_bf16);
  return [product = vendor_variant(own.type).prepare(wide, {}, queue),
          inputs = CopiedInputs(own, wide, Conversion::f8_to_bf16, queue)](const Operands& x) {
    product(inputs(x));
  };
}

}  // namespace

Variant vendor_f8_variant(Scalar type) {
  Variant variant = vendor_variant(type);
  variant.prepare = prepare_f8;
  return variant;
}

}  // namespace kerf::gemm
