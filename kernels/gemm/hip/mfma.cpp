// The tiled kernel on the matrix cores of CDNA GPUs.

#include "kerf/config.hpp"
#include "kernels/gemm/hip/mfma_variant.hpp"

namespace kerf::gemm {
namespace {

// CDNA 1 has no f64 instruction, and only one of half the depth for bf16.
constexpr bool is_cdna1 = std::string_view(KERF_ARCHITECTURE) == "gfx908";

template <class Element, int Width>
using Vector = Element __attribute__((ext_vector_type(Width)));

template <class T>
struct Mfma {
  static constexpr int k_per_lane = sizeof(T) > 2 ? 1 : std::is_same_v<T, bf16>&& is_cdna1 ? 2 : 4;

  template <class First, class Second>
  KERF_INLINE static void apply([[maybe_unused]] Pack<Sum<T>, 4>& sums, [[maybe_unused]] int lane,
                                [[maybe_unused]] const First& first,
                                [[maybe_unused]] const Second& second) {
#if defined(__HIP_DEVICE_COMPILE__)
    const auto a = first(lane);
    const auto b = second(lane);
    auto d = bit_cast<Vector<Sum<T>, 4>>(sums);
    if constexpr (std::is_same_v<T, f64>) {
      d = __builtin_amdgcn_mfma_f64_16x16x4f64(a[0], b[0], d, 0, 0, 0);
    } else if constexpr (std::is_same_v<T, f32>) {
      d = __builtin_amdgcn_mfma_f32_16x16x4f32(a[0], b[0], d, 0, 0, 0);
    } else if constexpr (std::is_same_v<T, f16>) {
      using Halves = Vector<_Float16, 4>;
      d = __builtin_amdgcn_mfma_f32_16x16x16f16(bit_cast<Halves>(a), bit_cast<Halves>(b), d, 0, 0,
                                                0);
    } else {
      using Bits = Vector<short, k_per_lane>;
      if constexpr (k_per_lane == 2) {
        d = __builtin_amdgcn_mfma_f32_16x16x8bf16(bit_cast<Bits>(a), bit_cast<Bits>(b), d, 0, 0, 0);
      } else {
        d = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(bit_cast<Bits>(a), bit_cast<Bits>(b), d, 0, 0,
                                                      0);
      }
    }
    sums = bit_cast<Pack<Sum<T>, 4>>(d);
#endif
  }
};

template <class T>
Variant variant_for() {
  if constexpr (is_complex<T> || (std::is_same_v<T, f64> && is_cdna1)) {
    return {};
  } else {
    return mfma_variant_on<T, Mfma<T>>();
  }
}

}  // namespace

Variant mfma_variant(Scalar type) {
  return visit(type, [](auto element) { return variant_for<decltype(element)>(); });
}

}  // namespace kerf::gemm
