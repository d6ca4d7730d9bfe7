// The general kernel: register tiles over panels in team scratch, with split-K.

#include "kernels/gemm/portable/fma_core.hpp"
#include "kernels/gemm/portable/tiled_kernel.hpp"

namespace kerf::gemm {
namespace {

/// The tile's m, n and k; a thread's m and n; teams that share a compute unit.
template <class T, int... Shape>
TiledKernels::Instance tile() {
  return tiled_instance<T, FmaCore<T, Shape...>>();
}

template <class T>
TiledKernels compile() {
  if constexpr (std::is_same_v<T, f32>) {
    return {tile<T, 256, 128, 8, 16, 8, 1>(), tile<T, 128, 128, 16, 8, 8, 2>(),
            tile<T, 128, 64, 16, 8, 8, 3>(),  tile<T, 64, 64, 16, 8, 4, 4>(),
            tile<T, 128, 32, 16, 8, 4, 4>(),  tile<T, 128, 16, 16, 4, 4, 5>(),
            tile<T, 64, 16, 32, 4, 4, 6>(),   tile<T, 32, 32, 32, 4, 4, 6>()};
  } else if constexpr (sizeof(T) == 2) {
    return {tile<T, 128, 64, 16, 8, 8, 3>(), tile<T, 128, 16, 16, 4, 4, 4>()};
  } else if constexpr (sizeof(T) == 8) {
    return {tile<T, 128, 64, 8, 8, 4, 1>(), tile<T, 128, 16, 8, 4, 4, 3>(),
            tile<T, 32, 32, 16, 4, 4, 4>()};
  } else {
    return {tile<T, 64, 64, 4, 4, 4, 1>(), tile<T, 32, 16, 8, 2, 2, 4>()};
  }
}

template <class T>
Variant variant_for() {
  static const TiledKernels kernels = compile<T>();
  return {[](const Problem& problem, const Queue& queue) {
            return tiled_space(problem, queue.device(), kernels.axis(), sizeof(Sum<T>));
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, queue);
          }};
}

}  // namespace

Variant tiled_variant(Scalar type) {
  return visit(type, [](auto element) { return variant_for<decltype(element)>(); });
}

}  // namespace kerf::gemm
