#include "kernels/gemm/cuda/launch.hpp"

#include <array>

namespace kerf::gemm {
namespace {

template <class Call>
cudaError_t with_config(const Launch& launch, dim3 clusters, bool starts_early, const Queue& queue,
                        const Call& call) {
  std::array<cudaLaunchAttribute, 2> attributes{};
  unsigned count = 0;
  if (launch.cluster > 1) {
    attributes.at(count).id = cudaLaunchAttributeClusterDimension;
    attributes.at(count++).val.clusterDim = {static_cast<unsigned>(launch.cluster), 1, 1};
  }
  if (starts_early) {
    attributes.at(count).id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes.at(count++).val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{dim3(clusters.x * launch.cluster, clusters.y, clusters.z),
                                  dim3(launch.threads),
                                  static_cast<std::size_t>(launch.shared_bytes),
                                  gpu::stream_of(queue),
                                  attributes.data(),
                                  count};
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
  gpu::check<Unsupported>(with_config(*this, 1, false, queue, ask),
                          "fitting the kernel to the device");
  if (count == 0) throw Unsupported("the kernel does not fit the device");
  return cluster > 1 ? count : count * queue.device().model.compute_units;
}

void Launch::operator()(dim3 clusters, const void* arguments, const Queue& queue,
                        bool starts_early) const {
  void* only = const_cast<void*>(arguments);
  gpu::check(with_config(*this, clusters, starts_early, queue,
                         [&](auto config) { return cudaLaunchKernelExC(config, function, &only); }),
             "starting the kernel");
}

}  // namespace kerf::gemm
