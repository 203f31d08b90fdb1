add_executable(serrate_pins cases.cpp main.cpp ../pinned_values.cpp)
target_link_libraries(serrate_pins PRIVATE serrate_records CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(serrate_pins PRIVATE -O0)
serrate_compile_as_one_unit(serrate_pins)

add_test(NAME pins
         COMMAND ${SERRATE_PYTHON_WITH_NUMPY} -m regression.pins ${CMAKE_CROSSCOMPILING_EMULATOR}
                 $<TARGET_FILE:serrate_pins> --threads 2
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(pins PROPERTIES ENVIRONMENT ${test_environment})
if(NOT SERRATE_PYTHON_WITH_NUMPY OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
  set_tests_properties(pins PROPERTIES DISABLED ON)
endif()
