# Compiles sources several at a time, since most of a source's time goes on its headers.

# The sources of a family's variants use the same local names, as may its other sources, so a
# group has at most one of each.
function(kerf_join_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/kernels")
    string(REGEX MATCH "kernels/(gemm|sparse|transpose)/" family "${source}")
    file(STRINGS "${source}" variants REGEX "^Variant [a-z0-9_]+_variant\\(")
    if(variants)
      string(APPEND family variants)
    endif()
    math(EXPR count_${family} "0${count_${family}} + 1")
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
                                PROPERTIES UNITY_GROUP ${count_${family}})
  endforeach()
endfunction()

cmake_language(DEFER CALL kerf_join_sources kerf_host)
cmake_language(DEFER CALL kerf_join_sources kerf_kernels)
# These targets' local names all differ.
cmake_language(DEFER CALL set_target_properties kerf_tuner kerf_c kerf_commands tuner_tests
               PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
