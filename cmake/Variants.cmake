# Adds variants to the library, and hashes their sources for the tables' freshness.

# The hash covers the sources and the kernel code that they include, with the .cpp beside each
# header. Interfaces and the runtime are left out: changing them changes no kernel.
function(kerf_source_hash out)
  set(pending ${ARGN})
  set(seen "")
  set(hashes "")
  while(pending)
    list(POP_FRONT pending file)
    if(file IN_LIST seen OR NOT EXISTS "${PROJECT_SOURCE_DIR}/${file}")
      continue()
    endif()
    list(APPEND seen "${file}")
    set(file "${PROJECT_SOURCE_DIR}/${file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(SHA256 "${file}" hash)
    list(APPEND hashes ${hash})
    file(STRINGS "${file}" includes REGEX "^#include \"kernels/")
    list(FILTER includes INCLUDE REGEX "/(portable|gpu|cuda|hip)/|split_k|courier|packing")
    list(FILTER includes EXCLUDE REGEX "/runtime/")
    list(TRANSFORM includes REPLACE "^#include \"(.*)\\.hpp\".*" "\\1.hpp;\\1.cpp")
    list(APPEND pending ${includes})
  endwhile()
  string(SHA256 hash "${hashes}")
  string(SUBSTRING ${hash} 0 12 hash)
  set(${out} ${hash} PARENT_SCOPE)
endfunction()

# kerf_add_variants(<name>... [HOST <source>...] [DEVICE <source>...] [NVCC <source>...])
# The sources define <name>_variant(Scalar). One source holds all types: compiling Kokkos's
# headers takes longer than compiling a type's kernels.
function(kerf_add_variants)
  cmake_parse_arguments(PARSE_ARGV 0 the "" "" "HOST;DEVICE;NVCC")
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(sources ${the_HOST} ${the_DEVICE} ${the_NVCC})
  list(TRANSFORM sources PREPEND "${folder}/")
  kerf_source_hash(hash ${sources})
  target_sources(kerf_host PRIVATE ${the_HOST})
  target_sources(kerf_kernels PRIVATE ${the_DEVICE})
  list(TRANSFORM the_NVCC PREPEND "${folder}/")
  set_property(GLOBAL APPEND PROPERTY KERF_NVCC_SOURCES ${the_NVCC})
  foreach(name IN LISTS the_UNPARSED_ARGUMENTS)
    string(APPEND declarations "Variant ${name}_variant(Scalar type);\n"
                               "inline constexpr auto ${name}_source_hash = \"${hash}\";\n")
  endforeach()
  set(declarations "${declarations}" PARENT_SCOPE)
endfunction()

# Writes kernels/<family>/built_variants.hpp, which declares this folder's variants.
function(kerf_declare_variants family)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/include/kernels/${family}/built_variants.hpp"
    CONTENT "#pragma once\n\n#include \"kernels/${family}/variant.hpp\"\n
namespace kerf::${family} {\n\n${declarations}\n}\n")
endfunction()
