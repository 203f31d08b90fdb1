# Builds and runs the test that each property would print for a small case.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target serrate_printed_tests COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${PROGRAM} --gtest_brief=1 COMMAND_ERROR_IS_FATAL ANY)
