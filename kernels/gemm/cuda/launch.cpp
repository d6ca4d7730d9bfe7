#include "kernels/gemm/cuda/launch.hpp"

namespace kerf::gemm {
namespace {

template <class Call>
cudaError_t with_config(const Launch& launch, int clusters, const Queue& queue, const Call& call) {
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {static_cast<unsigned>(launch.cluster), 1, 1};
  const cudaLaunchConfig_t config{dim3(clusters * launch.cluster),
                                  dim3(launch.threads),
                                  static_cast<std::size_t>(launch.shared_bytes),
                                  gpu::stream_of(queue),
                                  &cluster,
                                  launch.cluster > 1 ? 1U : 0U};
  return call(&config);
}

}  // namespace

int Launch::resident_clusters(const Queue& queue) const {
  queue.activate();
  gpu::check<Unsupported>(
      cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           shared_bytes_for(1, queue.device())),
      "loading the kernel");
  int count = 0;
  const auto ask = [&](const cudaLaunchConfig_t* config) {
    return cluster > 1 ? cudaOccupancyMaxActiveClusters(&count, function, config)
                       : cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, function, threads,
                                                                       shared_bytes);
  };
  gpu::check<Unsupported>(with_config(*this, 1, queue, ask), "fitting the kernel to the device");
  if (count == 0) throw Unsupported("the kernel does not fit the device");
  return cluster > 1 ? count : count * queue.device().model.compute_units;
}

void Launch::operator()(int clusters, const void* arguments, const Queue& queue) const {
  queue.activate();
  void* only = const_cast<void*>(arguments);
  gpu::check(with_config(*this, clusters, queue,
                         [&](auto config) { return cudaLaunchKernelExC(config, function, &only); }),
             "starting the kernel");
}

}  // namespace kerf::gemm
