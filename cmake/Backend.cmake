# Finds Kokkos, and takes the back end and the architecture from it.

set(kokkos_remedy "Install ${preset_advice}, and give its prefix as Kokkos_ROOT.")
find_package(Kokkos QUIET)
if(NOT Kokkos_FOUND OR Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "No Kokkos 3.4 or later was found. ${kokkos_remedy}")
endif()
if(Kokkos_INCLUDE_DIRS)
  # Debian 12's target names an include folder that does not exist.
  set_target_properties(Kokkos::kokkos PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()

set(KERF_BACKEND CPU)
set(KERF_ARCHITECTURE "${CMAKE_SYSTEM_PROCESSOR}")
foreach(backend CUDA HIP SYCL OPENMPTARGET OPENACC HPX)
  if(backend IN_LIST Kokkos_DEVICES)
    set(KERF_BACKEND ${backend})
    kerf_gpu_architecture("${Kokkos_ARCH}" KERF_ARCHITECTURE)
    break()
  endif()
endforeach()

if(NOT KERF_BACKEND MATCHES "^(CPU|CUDA|HIP)$" OR NOT KERF_BACKEND MATCHES "^${preset_backend}$"
   OR NOT KERF_ARCHITECTURE MATCHES "^${preset_pattern}$")
  set(found "${Kokkos_DIR}")
  # Or the next attempt would find the same one, whatever Kokkos_ROOT then says.
  unset(Kokkos_DIR CACHE)
  message(FATAL_ERROR "The Kokkos in ${found} is for ${KERF_BACKEND} ${KERF_ARCHITECTURE}, which "
                      "does not suit preset '${KERF_PRESET}'. ${kokkos_remedy}")
endif()

set(KERF_${KERF_BACKEND} ON)
set(KERF_COMPILER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(KERF_CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(toolkit "${CUDAToolkit_VERSION}")
  set(KERF_COMPILER "CUDA ${toolkit} with ${KERF_COMPILER}")
elseif(KERF_HIP)
  list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)
  find_package(hip REQUIRED)
  set(toolkit "${hip_VERSION}")
  set(KERF_COMPILER "HIP ${toolkit} with ${KERF_COMPILER}")
elseif(KERF_HOST_ARCH)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "ppc")
    set(KERF_HOST_FLAG "-mcpu=${KERF_HOST_ARCH}")
  else()
    set(KERF_HOST_FLAG "-march=${KERF_HOST_ARCH}")
  endif()
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${KERF_HOST_FLAG} -dM -E -x c++ /dev/null
                  OUTPUT_VARIABLE macros RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${KERF_COMPILER} refuses ${KERF_HOST_FLAG}; set KERF_HOST_ARCH.")
  endif()
  foreach(extension AVX512F AVX2)
    if(macros MATCHES "__${extension}__")
      set(KERF_NEEDS_${extension} ON)
      string(APPEND KERF_ARCHITECTURE " ${extension}")
      break()
    endif()
  endforeach()
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
kerf_toolchain_fault(fault
  BACKEND ${KERF_BACKEND} ARCHITECTURE "${KERF_ARCHITECTURE}" TOOLKIT "${toolkit}"
  COMPILER "${CMAKE_CXX_COMPILER_ID}" COMPILER_VERSION "${CMAKE_CXX_COMPILER_VERSION}"
  KOKKOS "${Kokkos_VERSION}" FLAGS "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
if(fault)
  message(FATAL_ERROR "Unsupported toolchain: ${fault}.")
endif()
