add_library(kerf_host OBJECT
  crew.cpp families.cpp fields.cpp self_tuning.cpp own/task.cpp own/tunable.cpp
  measure/cooling.cpp measure/device_evaluator.cpp measure/entry.cpp measure/product_testbed.cpp
  measure/roofline.cpp measure/timer.cpp
  runtime/architecture.cpp runtime/buffer.cpp runtime/host.cpp runtime/library_files.cpp
  runtime/range.cpp)
kerf_compile_for_host(kerf_host)
target_link_libraries(kerf_host PRIVATE kerf_backend FastFloat::fast_float fmt::fmt)

add_library(kerf_kernels STATIC
  measure/expected.cpp measure/probes.cpp runtime/kokkos.cpp $<TARGET_OBJECTS:kerf_host>)
add_library(kerf::kerf ALIAS kerf_kernels)
kerf_compile_for_device(kerf_kernels)
target_link_libraries(kerf_kernels PUBLIC kerf_tuner PRIVATE kerf_backend fmt::fmt)

if(KERF_CPU)
  target_sources(kerf_host PRIVATE runtime/cpu/device.cpp runtime/cpu/queue.cpp)
else()
  target_sources(kerf_host PRIVATE runtime/gpu/blas.cpp runtime/gpu/device.cpp runtime/gpu/queue.cpp)
endif()
if(KERF_CUDA)
  target_sources(kerf_host PRIVATE runtime/cuda/late.cpp)
endif()
if(KERF_WITH_NVML)
  target_sources(kerf_host PRIVATE runtime/cuda/nvml.cpp)
endif()
if(KERF_WITH_AMDSMI)
  target_sources(kerf_host PRIVATE runtime/hip/amd_smi.cpp)
endif()

add_subdirectory(gemm)
add_subdirectory(sparse)
add_subdirectory(transpose)

# Here, since a custom command must be in its target's folder.
get_property(sources GLOBAL PROPERTY KERF_NVCC_SOURCES)
kerf_compile_with_nvcc(objects ${sources})
target_sources(kerf_kernels PRIVATE ${objects})
