#pragma once

#include "kernels/gemm/hip/mfma_core.hpp"
#include "kernels/gemm/portable/tiled_kernel.hpp"

namespace kerf::gemm {

/// The tile's m, n and k; a wavefront's m and n.
template <class T, class Instruction, int... Shape>
TiledKernels::Instance mfma_tile() {
  return tiled_instance<T, MfmaCore<T, Instruction, Shape...>>();
}

template <class T, class Instruction>
Variant mfma_variant_on() {
  constexpr int depth = 64 / sizeof(T);
  static const TiledKernels kernels{mfma_tile<T, Instruction, 128, 128, depth, 64, 64>(),
                                    mfma_tile<T, Instruction, 64, 64, depth, 32, 32>(),
                                    mfma_tile<T, Instruction, 128, 16, depth, 32, 16>()};
  return {[](const Problem& problem, const Queue& queue) {
            return tiled_space(problem, queue.device(), kernels.axis(), sizeof(T))
                .require("wavefronts of 64 lanes", queue.device().warp_width == 64);
          },
          [](const Problem& problem, const Config& config, const Queue& queue) {
            return kernels.find(config)(problem, config, queue);
          }};
}

}  // namespace kerf::gemm
