# Stands in for a GPU Kokkos, to compile against: the headers of Debian's package, which include
# the CUDA and HIP back ends', behind configuration headers that switch one of them on. There is
# no library, so programs link with Kokkos's symbols left open, and cannot run.
#
#   STAND_IN_HEADERS  Debian's include/kokkos
#   STAND_IN_ARCH     as Kokkos names it: HOPPER90, AMD_GFX942
#   STAND_IN_TARGET   as the compiler does: sm_90a, gfx942

set(generated "${CMAKE_BINARY_DIR}/stand-in")
set(switches "KOKKOS_ARCH_${STAND_IN_ARCH}" KOKKOS_ENABLE_SERIAL)
if(STAND_IN_TARGET MATCHES "^gfx")
  set(gpu HIP)
  list(APPEND switches "KOKKOS_ARCH_AMD_GPU \"${STAND_IN_TARGET}\"")
  # Optimising doubles the time, and matters only to a report of spills.
  set(options $<IF:$<BOOL:${KERF_RESOURCE_REPORT}>,-O3,-O0> -xhip -fno-gpu-rdc
              --offload-arch=${STAND_IN_TARGET})
else()
  set(gpu CUDA)
  string(REGEX REPLACE "[0-9]+$" "" generation "${STAND_IN_ARCH}")
  list(APPEND switches "KOKKOS_ARCH_${generation}")
  string(REPLACE sm_ compute_ virtual "${STAND_IN_TARGET}")
  set(options -extended-lambda -gencode=arch=${virtual},code=${STAND_IN_TARGET})
  set(Kokkos_CXX_COMPILER_ID NVIDIA)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_CURRENT_LIST_DIR}/nvcc-launcher")
endif()
list(APPEND switches KOKKOS_ENABLE_${gpu})

file(READ "${STAND_IN_HEADERS}/KokkosCore_config.h" config)
string(REGEX MATCH "KOKKOS_VERSION_MAJOR ([0-9]+)" major "${config}")
set(Kokkos_VERSION ${CMAKE_MATCH_1}.0)
set(Kokkos_DEVICES SERIAL ${gpu})
set(Kokkos_ARCH ${STAND_IN_ARCH})

list(JOIN switches "\n#define " switches)
string(REPLACE KOKKOS_ENABLE_OPENMP\n "${switches}\n" config "${config}")
file(CONFIGURE OUTPUT "${generated}/KokkosCore_config.h" CONTENT "${config}" @ONLY)

function(write_header name)
  list(TRANSFORM ARGN REPLACE ".+" "#include <\\0.hpp>\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" lines)
  file(CONFIGURE OUTPUT "${generated}/KokkosCore_Config_${name}Backend.hpp"
       CONTENT "#pragma once\n${lines}")
endfunction()
string(REPLACE CUDA Cuda setup ${gpu})
write_header(Setup setup/Kokkos_Setup_${setup})
write_header(Fwd fwd/Kokkos_Fwd_SERIAL fwd/Kokkos_Fwd_${gpu})
write_header(Declare decl/Kokkos_Declare_SERIAL decl/Kokkos_Declare_${gpu})
file(CONFIGURE OUTPUT "${generated}/desul/atomics/Config.hpp"
     CONTENT "#pragma once\n#define DESUL_ATOMICS_ENABLE_${gpu}\n")

add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_include_directories(Kokkos::kokkos INTERFACE "${generated}" "${STAND_IN_HEADERS}")
target_compile_options(Kokkos::kokkos INTERFACE ${options})
target_link_options(Kokkos::kokkos INTERFACE -Wl,--warn-unresolved-symbols)
