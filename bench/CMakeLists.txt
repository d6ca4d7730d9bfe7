# All of the program but main, so that another can add families to it.
add_library(kerf_commands STATIC
  bench.cpp check.cpp child.cpp command_line.cpp devices.cpp inspect.cpp lookup.cpp merge.cpp
  status.cpp tune.cpp
  csv.cpp shape_list.cpp text.cpp workload.cpp
  tune/entry.cpp tune/progress.cpp tune/shard.cpp tune/summary.cpp tune/tuning.cpp tune/worker.cpp)
kerf_compile_for_host(kerf_commands)
target_include_directories(kerf_commands SYSTEM PRIVATE "${KERF_CSV_INCLUDE}")
target_link_libraries(kerf_commands PRIVATE
  benchmark::benchmark CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB
  "${KERF_CSV_LIBRARY}")

kerf_add_program(kerf HOST main.cpp LIBRARIES kerf_commands)

if(KERF_BUILD_TESTS)
  kerf_add_program(kerf_plan_overhead
    DEVICE plan_overhead.cpp LIBRARIES benchmark::benchmark kerf_backend)
  find_library(KERF_FFTW_MPI_LIBRARY fftw3_mpi)
  if(KERF_CPU AND KERF_WITH_MPI AND KERF_FFTW_MPI_LIBRARY)
    kerf_add_program(kerf_fftw_transpose
      DEVICE fftw_transpose.cpp LIBRARIES "${KERF_FFTW_MPI_LIBRARY}" fftw3)
  endif()
endif()
