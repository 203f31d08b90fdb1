set(families elementwise.cpp indexing.cpp offsets.cpp padding.cpp patterns.cpp products.cpp reduce.cpp scan.cpp
             selection.cpp sort.cpp)
set(common main.cpp common/build.cpp common/call.cpp common/faults.cpp common/generators.cpp common/laws.cpp
           common/parts.cpp common/report.cpp common/search.cpp common/side_effects.cpp common/suite.cpp common/tally.cpp)

# What the families share needs no Kokkos, so a CUDA build keeps it from nvcc.
add_library(serrate_properties_common OBJECT ${common})
target_link_libraries(serrate_properties_common PUBLIC serrate_testing rapidcheck
                                                PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
add_executable(serrate_properties ${families})
target_link_libraries(serrate_properties PRIVATE serrate_properties_common serrate)

# Most of a file's time would go into the same headers and templates of Kokkos, RapidCheck and xtensor.
set_target_properties(serrate_properties serrate_properties_common PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Gives editors and clang-tidy each file's flags.
add_library(serrate_properties_by_file OBJECT EXCLUDE_FROM_ALL ${families} ${common})
target_link_libraries(serrate_properties_by_file PRIVATE serrate serrate_testing rapidcheck CLI11::CLI11
                                                         nlohmann_json::nlohmann_json)

# A run's time goes into the library, the reference, testing/ and the drawing of elements.
foreach(target serrate_properties serrate_properties_common serrate_properties_by_file)
  target_compile_options(${target} PRIVATE -O0 -fno-fast-math)
endforeach()
set_source_files_properties(common/parts.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_test(NAME properties COMMAND serrate_properties --threads 3)
set_tests_properties(properties PROPERTIES LABELS properties ENVIRONMENT ${test_environment})
