target_sources(kerf_host PRIVATE
  arrays.cpp exchange.cpp key.cpp problem.cpp task.cpp variants.cpp portable/tiling.cpp)
target_sources(kerf_kernels PRIVATE stamps.cpp portable/copy_list.cpp)

kerf_add_variants(deep_copy tiled DEVICE portable/permute.cpp)
kerf_add_variants(realigned DEVICE portable/realigned.cpp)

if(KERF_WITH_MPI)
  target_sources(kerf_host PRIVATE
    mpi/array_plan.cpp mpi/courier.cpp mpi/packing.cpp mpi/ranks.cpp mpi/testbed.cpp)
  if(KERF_CPU)
    target_sources(kerf_host PRIVATE cpu/node_memory.cpp)
  else()
    target_sources(kerf_host PRIVATE gpu/node_memory.cpp)
  endif()
  target_link_libraries(kerf_kernels PUBLIC MPI::MPI_CXX)
  kerf_add_variants(alltoall p2p peer_copy peer peer_lead HOST mpi/transports.cpp)
endif()
if(KERF_WITH_NCCL OR KERF_WITH_RCCL)
  kerf_add_variants(nccl HOST gpu/nccl.cpp)
endif()

kerf_declare_variants(transpose)
