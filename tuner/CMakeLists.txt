add_library(kerf_tuner STATIC
  candidate.cpp files.cpp identity.cpp journal.cpp json.cpp ledger.cpp lookup.cpp merge.cpp
  search.cpp space.cpp statistics.cpp table.cpp table_file.cpp)
kerf_compile_for_host(kerf_tuner)
target_link_libraries(kerf_tuner PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
