find_package(GTest REQUIRED)
set(test_libraries GTest::gmock GTest::gtest)

# One test for each program: those of a GPU build cannot list their cases without a GPU.
function(kerf_add_test name)
  kerf_add_program(${name} ${ARGN} LIBRARIES kerf_test_main ${test_libraries})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

add_library(kerf_test_main STATIC support/conformance.cpp support/main.cpp)
kerf_compile_quickly(kerf_test_main)
target_link_libraries(kerf_test_main PRIVATE ${test_libraries})

add_executable(tuner_tests
  tuner/exploration_test.cpp tuner/journal_test.cpp tuner/ledger_test.cpp tuner/lookup_test.cpp
  tuner/neighbour_test.cpp tuner/search_test.cpp tuner/space_test.cpp tuner/statistics_test.cpp
  tuner/table_test.cpp)
kerf_compile_quickly(tuner_tests)
target_link_libraries(tuner_tests PRIVATE kerf_tuner GTest::gtest_main ${test_libraries})
add_test(NAME tuner_tests COMMAND tuner_tests --gtest_brief=1)

kerf_add_test(kernel_tests
  HOST kernels/architecture_test.cpp kernels/arithmetic_test.cpp kernels/cooling_test.cpp
       kernels/library_files_test.cpp kernels/timer_test.cpp
       gemm/checking_test.cpp gemm/dispatch_test.cpp gemm/key_test.cpp sparse/reader_test.cpp
  DEVICE gemm/plan_test.cpp sparse/plan_test.cpp)
kerf_add_test(conformance_tests
  HOST gemm/accuracy_test.cpp gemm/conformance_test.cpp gemm/large_test.cpp
       sparse/conformance_test.cpp transpose/permute_test.cpp)
if(KERF_CPU)
  kerf_add_test(emulation_tests HOST gemm/described_device_test.cpp DEVICE gemm/mfma_test.cpp)
endif()

# Without kerf_test_main: the interface must start Kokkos itself.
kerf_add_program(c_tests HOST interfaces/c_test.cpp LIBRARIES kerf::c GTest::gtest_main ${test_libraries})
add_test(NAME c_tests COMMAND c_tests --gtest_brief=1)

function(kerf_run_on_ranks name ranks)
  add_test(NAME ${name}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${name}>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "OMPI_MCA_rmaps_base_oversubscribe=1;PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe;\
OMPI_MCA_mpi_yield_when_idle=1;OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;\
OMP_NUM_THREADS=1")
endfunction()

if(KERF_WITH_MPI)
  kerf_add_program(transpose_tests
    HOST transpose/conformance_test.cpp transpose/main.cpp DEVICE transpose/plan_test.cpp
    LIBRARIES ${test_libraries} kerf_test_main kerf_backend)
  kerf_run_on_ranks(transpose_tests 6)
  if(KERF_WITH_FORTRAN AND MPI_Fortran_HAVE_F08_MODULE)
    add_executable(fortran_tests interfaces/ranks_test.f90)
    target_link_libraries(fortran_tests PRIVATE kerf::fortran MPI::MPI_Fortran)
    kerf_run_on_ranks(fortran_tests 4)
  endif()
endif()

kerf_add_program(kerf_faulty HOST cli/faulty.cpp LIBRARIES kerf_commands)

add_test(NAME toolchain_tests
         COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/architectures_test.cmake")

# The system's first: that is the one that scripts/test installs pytest for.
find_program(KERF_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME program_tests
         COMMAND "${KERF_PYTHON}" -m pytest -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/cli")
set_tests_properties(program_tests PROPERTIES ENVIRONMENT "KERF_BUILD=${PROJECT_BINARY_DIR}")
