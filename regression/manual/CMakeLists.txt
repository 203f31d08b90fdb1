# The manual's examples run on the host, so a CUDA build has nothing to add.
if(Kokkos_ENABLE_CUDA)
  return()
endif()

find_package(Python3 REQUIRED)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(unit ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
add_custom_command(OUTPUT ${unit}
                   COMMAND Python3::Interpreter -m tools.manual ${unit}
                   DEPENDS ${PROJECT_SOURCE_DIR}/tools/manual.py ${PROJECT_SOURCE_DIR}/README.md ${pages}
                   WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

add_executable(serrate_manual checks.cpp ${unit})
target_link_libraries(serrate_manual PRIVATE serrate serrate_test_main)
target_compile_options(serrate_manual PRIVATE -O0)

add_test(NAME manual COMMAND serrate_manual --threads 2)
set_tests_properties(manual PROPERTIES ENVIRONMENT ${test_environment})
