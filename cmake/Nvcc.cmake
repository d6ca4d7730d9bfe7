# Compiles kernels that use an NVIDIA architecture's own instructions. They include no Kokkos,
# whose options name plain sm_90, and CMake before 3.25.2 cannot give its CUDA language C++20.

# Sets <out> to the objects of the sources, which are named from the project's root.
function(kerf_compile_with_nvcc out)
  string(REGEX REPLACE "^sm_90$" "sm_90a" target "${KERF_ARCHITECTURE}")
  string(REPLACE sm_ compute_ virtual "${target}")
  set(options -std=c++20 -O3 "-gencode=arch=${virtual},code=${target}"
    -Xcompiler=-fPIC,-fno-strict-aliasing -I "${PROJECT_SOURCE_DIR}" -I "${PROJECT_BINARY_DIR}/include")
  if(NOT CMAKE_CXX_COMPILER MATCHES "nvcc")
    list(APPEND options -ccbin "${CMAKE_CXX_COMPILER}")
  endif()
  if(KERF_WERROR)
    list(APPEND options --Werror=all-warnings)
  endif()
  if(KERF_RESOURCE_REPORT)
    list(APPEND options -Xptxas=-v)
  endif()
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    set(object "${PROJECT_BINARY_DIR}/kernels/${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${PROJECT_SOURCE_DIR}/${source}"
      COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${options} -MD -MF "${object}.d"
              -c "${PROJECT_SOURCE_DIR}/${source}" -o "${object}"
      DEPFILE "${object}.d" COMMENT "Building ${source} for ${target}" VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(${out} ${objects} PARENT_SCOPE)
endfunction()
