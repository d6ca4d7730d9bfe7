# All of the program but main, so that another can add families to it.
add_library(kerf_commands STATIC
  bench.cpp check.cpp child.cpp command_line.cpp compare.cpp devices.cpp export.cpp import.cpp
  inspect.cpp lookup.cpp merge.cpp replay.cpp report.cpp status.cpp tune.cpp
  calls/call.cpp calls/cublaslt.cpp calls/log.cpp calls/rocm_bench.cpp calls/tunableop.cpp
  report/overview.cpp report/page.cpp report/roofline_plot.cpp
  csv.cpp measurements.cpp recorded_space.cpp shape_list.cpp text.cpp workload.cpp
  program/constraint.cpp program/recipe.cpp program/testbed.cpp
  tune/progress.cpp tune/shard.cpp tune/summary.cpp tune/tuning.cpp tune/worker.cpp)
add_library(kerf::commands ALIAS kerf_commands)
kerf_compile_quickly(kerf_commands)
target_include_directories(kerf_commands SYSTEM PRIVATE "${KERF_CSV_INCLUDE}")
target_link_libraries(kerf_commands INTERFACE kerf_kernels PRIVATE
  benchmark::benchmark fmt::fmt muparser::muparser "${KERF_CSV_LIBRARY}"
  CLI11::CLI11 nlohmann_json::nlohmann_json)

kerf_add_program(kerf HOST main.cpp LIBRARIES kerf_commands)
if(KERF_CUDA)
  # Or it would load the vendor's libraries at its start after all.
  target_link_options(kerf PRIVATE LINKER:--as-needed)
endif()

if(KERF_BUILD_TESTS)
  kerf_add_program(kerf_plan_overhead
    DEVICE interfaces/plan_overhead.cpp LIBRARIES benchmark::benchmark kerf_backend kerf::c)
endif()

if(KERF_BUILD_TESTS AND KERF_WITH_MPI)
  kerf_add_program(kerf_interface_times
    HOST interfaces/times.cpp interfaces/through_handles.cpp DEVICE interfaces/through_cpp.cpp
    LIBRARIES fmt::fmt kerf_backend kerf::c MPI::MPI_CXX)
  if(KERF_WITH_FORTRAN)
    add_library(kerf_through_fortran STATIC interfaces/through_fortran.f90)
    target_link_libraries(kerf_through_fortran PRIVATE kerf::fortran)
    target_link_libraries(kerf_interface_times PRIVATE kerf_through_fortran)
    target_compile_definitions(kerf_interface_times_objects PRIVATE KERF_WITH_FORTRAN)
  endif()
  find_library(KERF_FFTW_MPI_LIBRARY fftw3_mpi)
  if(KERF_CPU AND KERF_FFTW_MPI_LIBRARY)
    kerf_add_program(kerf_fftw_transpose
      DEVICE fftw_transpose.cpp LIBRARIES "${KERF_FFTW_MPI_LIBRARY}" fftw3)
  endif()
endif()
