target_sources(kerf_host PRIVATE
  dispatch.cpp key.cpp pointer_plan.cpp problem.cpp task.cpp testbed.cpp variants.cpp view_plan.cpp
  portable/staged_layout.cpp portable/tiled_space.cpp)
target_sources(kerf_kernels PRIVATE reference.cpp split_k.cpp)

kerf_add_variants(tiled DEVICE portable/tiled.cpp)
kerf_add_variants(small long_k DEVICE portable/staged.cpp)
kerf_add_variants(direct DEVICE portable/direct.cpp)
kerf_add_variants(padded DEVICE portable/padded.cpp)

if(KERF_CPU)
  kerf_add_variants(vendor HOST cpu/cblas.cpp)
else()
  kerf_add_variants(vendor HOST gpu/blas.cpp)
endif()
if(KERF_CUDA)
  kerf_add_variants(vendor_algorithms HOST gpu/lt.cpp cuda/lt_algorithm.cpp)
endif()
if(KERF_WITH_HIPBLASLT)
  kerf_add_variants(vendor_algorithms HOST gpu/lt.cpp hip/lt_algorithm.cpp)
endif()
if(KERF_WITH_MFMA)
  kerf_add_variants(mfma DEVICE hip/mfma.cpp)
endif()

kerf_declare_variants(gemm)
