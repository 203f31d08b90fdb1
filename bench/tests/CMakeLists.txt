add_executable(serrate_rounds_test rounds_test.cpp)
target_link_libraries(serrate_rounds_test PRIVATE serrate_rounds GTest::gtest_main)
target_compile_options(serrate_rounds_test PRIVATE -O0)
add_test(NAME bench.rounds COMMAND serrate_rounds_test)

# It fails if a formula and its loop disagree.
if(TARGET serrate_formulas)
  add_test(NAME bench.formulas COMMAND serrate_formulas --kokkos-num-threads=1)
  set_tests_properties(bench.formulas PROPERTIES ENVIRONMENT "${test_environment}")
endif()

find_package(Python3 REQUIRED)
add_test(NAME bench.program COMMAND Python3::Interpreter -m unittest bench.tests.program_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(bench.program PROPERTIES ENVIRONMENT "SERRATE_BIN=$<TARGET_FILE_DIR:serrate_bench>;${test_environment}")

add_test(NAME bench.peers COMMAND ${SERRATE_PYTHON_WITH_NUMPY} -m unittest bench.tests.peers_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
if(NOT SERRATE_PYTHON_WITH_NUMPY)
  set_tests_properties(bench.peers PROPERTIES DISABLED ON)
endif()
