# A project of a user's, on an installed kerf.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX Fortran)
find_package(kerf 0.1 REQUIRED)

foreach(pair cpp:kerf c:c f90:fortran)
  string(REPLACE ":" ";" pair ${pair})
  list(POP_FRONT pair extension library)
  add_executable(gemm_${extension} gemm.${extension})
  target_link_libraries(gemm_${extension} PRIVATE kerf::${library})
endforeach()
add_executable(stencil stencil.cpp)
target_link_libraries(stencil PRIVATE kerf::commands)
