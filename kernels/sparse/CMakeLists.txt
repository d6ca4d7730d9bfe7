target_sources(kerf_host PRIVATE
  dispatch.cpp host_copy.cpp key.cpp task.cpp testbed.cpp variants.cpp view_plan.cpp
  input/entry_lines.cpp input/generators.cpp input/matrix.cpp input/matrix_market.cpp
  input/text_blocks.cpp input/triplets.cpp)
target_sources(kerf_kernels PRIVATE reference.cpp portable/slices.cpp portable/strips.cpp
  portable/structure.cpp portable/window_starts.cpp portable/windows.cpp)

kerf_add_variants(csr turned DEVICE portable/csr.cpp)
kerf_add_variants(merge DEVICE portable/merge.cpp)
kerf_add_variants(windowed DEVICE portable/windowed.cpp)
kerf_add_variants(striped DEVICE portable/striped.cpp)
kerf_add_variants(sell blocked diagonal DEVICE portable/sliced.cpp)

if(KERF_CPU)
  kerf_add_variants(vendor DEVICE cpu/eigen.cpp)
else()
  kerf_add_variants(vendor vendor_coo HOST gpu/vendor.cpp gpu/library.cpp)
endif()
if(KERF_CUDA)
  kerf_add_variants(vendor_sell DEVICE cuda/vendor_sell.cpp)
endif()

kerf_declare_variants(sparse)
