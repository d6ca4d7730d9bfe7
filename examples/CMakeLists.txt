foreach(name gemm spmv)
  add_executable(${name}_example ${name}.cpp)
  target_link_libraries(${name}_example PRIVATE kerf::kerf)
endforeach()
