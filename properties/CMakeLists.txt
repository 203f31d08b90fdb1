# What the families share needs no Kokkos, so a CUDA build keeps it from nvcc.
add_library(serrate_property_laws OBJECT
  main.cpp common/call.cpp common/faults.cpp common/generators.cpp common/laws.cpp common/parts.cpp common/report.cpp
  common/search.cpp common/side_effects.cpp common/suite.cpp common/tally.cpp)
target_link_libraries(serrate_property_laws PUBLIC serrate_testing rapidcheck
                                            PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(serrate_properties elementwise.cpp indexing.cpp offsets.cpp padding.cpp patterns.cpp products.cpp
                                  reduce.cpp scan.cpp selection.cpp sort.cpp)
target_link_libraries(serrate_properties PRIVATE serrate_property_laws serrate)

# The time goes into the library, the reference, testing/ and the drawing of elements.
foreach(target serrate_property_laws serrate_properties)
  target_compile_options(${target} PRIVATE -O0 -fno-fast-math)
endforeach()
set_source_files_properties(common/parts.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_test(NAME properties COMMAND serrate_properties --threads 3)
set_tests_properties(properties PROPERTIES LABELS properties ENVIRONMENT ${test_environment})
