add_library(kerf_tuner STATIC
  candidate.cpp comparison.cpp exploration.cpp files.cpp identity.cpp journal.cpp json.cpp
  ledger.cpp lookup.cpp merge.cpp neighbour.cpp pairing.cpp search.cpp space.cpp statistics.cpp
  table.cpp table_file.cpp table_reader.cpp
  model/encoding.cpp model/frontier.cpp model/gaussian_process.cpp model/guide.cpp)
kerf_compile_for_host(kerf_tuner)
target_link_libraries(kerf_tuner PRIVATE
  fmt::fmt simdjson::simdjson Threads::Threads ZLIB::ZLIB
  Eigen3::Eigen nlohmann_json::nlohmann_json)

file(GLOB tables CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/results/*/*.json")
set(lines "")
foreach(table IN LISTS tables)
  string(APPEND lines "R\"(.incbin \"${table}\"\n.byte 0\n)\"\n")
endforeach()
file(CONFIGURE OUTPUT built_in_tables.inc CONTENT "${lines}")
target_sources(kerf_tuner PRIVATE standard_table.cpp)
set_source_files_properties(standard_table.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}" OBJECT_DEPENDS "${tables}")
