add_executable(gemm_example gemm.cpp)
target_link_libraries(gemm_example PRIVATE kerf::kerf)
