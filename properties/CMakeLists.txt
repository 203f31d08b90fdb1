# Each family's file registers its own properties.
file(GLOB families CONFIGURE_DEPENDS *_properties.cpp)
add_executable(serrate_properties main.cpp recipe.cpp derive.cpp list_deriver.cpp tally.cpp ${families})
target_link_libraries(serrate_properties PRIVATE serrate_harness rapidcheck CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(serrate_properties PRIVATE -O0)  # the time goes into the harness and the library

add_test(NAME properties COMMAND serrate_properties --threads 3)
set_tests_properties(properties PROPERTIES LABELS properties ENVIRONMENT ${test_environment})
