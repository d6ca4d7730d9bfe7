# A relocatable tree. kerf's libraries are static, so its package files carry the list of what they
# link to. A C or Fortran project then needs no package of Kokkos's.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The files and flags that linking the items comes to, kerf's own libraries left out.
function(kerf_flatten out)
  set(flat "")
  foreach(item IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(TARGET "${item}")
      get_target_property(is_imported ${item} IMPORTED)
      get_target_property(type ${item} TYPE)
      if(is_imported AND NOT type STREQUAL "INTERFACE_LIBRARY")
        get_target_property(file ${item} LOCATION)
        list(APPEND flat "${file}")
      endif()
      get_property(needs TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      kerf_flatten(more ${needs})
      list(APPEND flat ${more})
    elseif(item MATCHES "^(/|-l|-pthread|-Wl,)")
      list(APPEND flat "${item}")
    elseif(item MATCHES "^[A-Za-z0-9_+]+$")
      list(APPEND flat "-l${item}")
    endif()
  endforeach()
  # The last mention of a static library is the one that counts.
  list(REVERSE flat)
  list(REMOVE_DUPLICATES flat)
  list(REVERSE flat)
  set(${out} "${flat}" PARENT_SCOPE)
endfunction()

kerf_flatten(KERF_LOOKUP_NEEDS kerf_tuner BZip2::BZip2 Threads::Threads stdc++ m)
kerf_flatten(KERF_NEEDS kerf_kernels ${KERF_LOOKUP_NEEDS})
kerf_flatten(KERF_COMMANDS_NEEDS benchmark::benchmark muparser::muparser "${KERF_CSV_LIBRARY}")
if("OPENMP" IN_LIST Kokkos_DEVICES)
  list(APPEND KERF_NEEDS -fopenmp)
endif()
set(KERF_RPATHS "")
foreach(file IN LISTS KERF_NEEDS)
  get_filename_component(folder "${file}" DIRECTORY)
  if(file MATCHES "\\.so" AND NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES
     AND NOT folder MATCHES "/stubs$")
    list(APPEND KERF_RPATHS "-Wl,-rpath,${folder}")
  endif()
endforeach()
list(REMOVE_DUPLICATES KERF_RPATHS)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/kerf")
configure_package_config_file(packaging/kerfConfig.cmake.in packaging/kerfConfig.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(packaging/kerfConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/packaging/kerfConfig.cmake"
              "${PROJECT_BINARY_DIR}/packaging/kerfConfigVersion.cmake" DESTINATION "${package_folder}")

function(kerf_install_pkg_config name purpose)
  list(JOIN ARGN " " libraries)
  file(RELATIVE_PATH includes "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(packaging/kerf.pc.in packaging/${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/packaging/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

set(own -lkerf_c -lkerf_kernels -lkerf_tuner)
kerf_install_pkg_config(kerf "Tuned GEMM, sparse products and transposes"
                        ${own} ${KERF_NEEDS} ${KERF_RPATHS})
kerf_install_pkg_config(kerf-lookup "Reads kerf's tables, without Kokkos or MPI"
                        ${own} ${KERF_LOOKUP_NEEDS})
if(KERF_WITH_FORTRAN)
  kerf_install_pkg_config(kerf-fortran "kerf's Fortran module"
                          -lkerf_fortran ${own} ${KERF_NEEDS} ${KERF_RPATHS})
  install(TARGETS kerf_fortran)
  install(FILES "${PROJECT_BINARY_DIR}/modules/kerf.mod" TYPE INCLUDE)
endif()

set_target_properties(kerf PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kerf kerf_c kerf_commands kerf_kernels kerf_tuner)
install(DIRECTORY include/kerf "${PROJECT_BINARY_DIR}/include/kerf" TYPE INCLUDE)
install(FILES interfaces/fortran/kerf.F90 DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/kerf")
install(DIRECTORY kernels tuner DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/kerf/internal"
        FILES_MATCHING PATTERN "*.hpp")
install(DIRECTORY results scripts/slurm DESTINATION "${CMAKE_INSTALL_DATADIR}/kerf"
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
string(MAKE_C_IDENTIFIER "${KERF_ARCHITECTURE}" hardware)
set(CPACK_PACKAGE_FILE_NAME "kerf-${PROJECT_VERSION}-${hardware}")
include(CPack)
