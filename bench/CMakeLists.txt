add_library(kerf_workloads STATIC csv.cpp shape_list.cpp text.cpp workload.cpp)
kerf_compile_for_host(kerf_workloads)
target_include_directories(kerf_workloads SYSTEM PRIVATE "${KERF_CSV_INCLUDE}")
target_link_libraries(kerf_workloads PRIVATE fmt::fmt "${KERF_CSV_LIBRARY}")

kerf_add_program(kerf
  HOST bench.cpp devices.cpp inspect.cpp lookup.cpp main.cpp progress.cpp summary.cpp tune.cpp
       tuning.cpp
  LIBRARIES kerf_workloads benchmark::benchmark CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

if(KERF_BUILD_TESTS)
  kerf_add_program(kerf_plan_overhead
    DEVICE plan_overhead.cpp LIBRARIES benchmark::benchmark kerf_backend)
endif()
