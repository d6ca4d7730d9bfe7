# How kerf's sources are compiled. A GPU compiler is slow and reads every source twice, so only
# sources that include Kokkos go through it: "device" sources here, and all others are "host".

configure_file(cmake/config.hpp.in include/kerf/config.hpp)

add_library(kerf_headers INTERFACE)
target_include_directories(kerf_headers INTERFACE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include")
target_compile_features(kerf_headers INTERFACE cxx_std_20)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wall;-std=f2018>")
if(KERF_WERROR)
  add_compile_options(-Werror)
endif()

function(kerf_compile_for_host target)
  target_link_libraries(${target} PUBLIC kerf_headers)
  if(KERF_HIP)
    # hipcc takes every source for HIP unless it is told otherwise.
    target_compile_options(${target} PRIVATE -xc++)
  endif()
endfunction()

# For code that no timing passes through, where more optimising only lengthens the build.
function(kerf_compile_quickly target)
  kerf_compile_for_host(${target})
  if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-O0")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

function(kerf_compile_for_device target)
  target_link_libraries(${target} PUBLIC kerf_headers Kokkos::kokkos)
  # Team scratch holds one type and then another.
  target_compile_options(${target} PRIVATE -fno-strict-aliasing ${KERF_HOST_FLAG})
  if(KERF_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    target_compile_options(${target} PRIVATE
      $<$<BOOL:${KERF_WERROR}>:--Werror=all-warnings>
      "$<$<BOOL:${KERF_RESOURCE_REPORT}>:SHELL:-Xptxas -v>")
  elseif(KERF_HIP AND KERF_RESOURCE_REPORT)
    target_compile_options(${target} PRIVATE -Rpass-analysis=kernel-resource-usage)
  endif()
endfunction()

# kerf_add_program(<name> [HOST <source>...] [DEVICE <source>...] [LIBRARIES <target>...])
function(kerf_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "" "HOST;DEVICE;LIBRARIES")
  add_executable(${name} ${the_DEVICE})
  kerf_compile_for_device(${name})
  target_link_libraries(${name} PRIVATE ${the_LIBRARIES} kerf::kerf)
  if(the_HOST)
    add_library(${name}_objects OBJECT ${the_HOST})
    kerf_compile_quickly(${name}_objects)
    target_link_libraries(${name}_objects PRIVATE ${the_LIBRARIES})
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_objects>)
  endif()
endfunction()
