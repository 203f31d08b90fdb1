add_executable(serrate_rounds_test rounds_test.cpp)
target_link_libraries(serrate_rounds_test PRIVATE serrate_rounds GTest::gtest_main)
target_compile_options(serrate_rounds_test PRIVATE -O0)
add_test(NAME bench.rounds COMMAND serrate_rounds_test)

find_package(Python3 REQUIRED)
add_test(NAME bench.program COMMAND Python3::Interpreter -m unittest bench.tests.program_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(bench.program PROPERTIES ENVIRONMENT "SERRATE_BIN=$<TARGET_FILE_DIR:serrate_bench>;${test_environment}")
