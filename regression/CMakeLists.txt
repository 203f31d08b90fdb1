add_library(serrate_test_main OBJECT main.cpp)
target_link_libraries(serrate_test_main PUBLIC serrate_testing GTest::gmock PRIVATE CLI11::CLI11)

add_library(serrate_unary_calls STATIC unary_calls.cpp)
target_link_libraries(serrate_unary_calls PUBLIC serrate_testing PRIVATE serrate)

# Tests that use Kokkos themselves. In a CUDA build only these go through nvcc.
add_library(serrate_kokkos_tests OBJECT example_jobs.cpp found_cases.cpp known_faults.cpp kokkos_manners.cpp large_cases.cpp
                                        long_lists.cpp pinned_library.cpp public_api.cpp scratch_cases.cpp sparse_masks.cpp
                                        sum_cases.cpp surroundings.cpp toolbox_api.cpp own_code.cpp own_data.cpp
                                        extreme_magnitudes.cpp common_index.cpp fused_patterns.cpp guard_pages.cpp limits.cpp
                                        lost_digits.cpp ordinary_input.cpp partial_sums.cpp slips.cpp
                                        team_refusal.cpp)
target_link_libraries(serrate_kokkos_tests PRIVATE serrate serrate_testing GTest::gmock)
set_source_files_properties(found_cases.cpp PROPERTIES COMPILE_DEFINITIONS SERRATE_TEAMS_ON_THE_HOST)
set_source_files_properties(fused_patterns.cpp PROPERTIES COMPILE_DEFINITIONS "SERRATE_TEAMS_ON_THE_HOST;NDEBUG")

add_executable(serrate_regression allocations.cpp gradients.cpp jobs.cpp npy_files.cpp pinned_reference.cpp
                                  pinned_values.cpp result_tables.cpp $<TARGET_OBJECTS:serrate_kokkos_tests>)
target_link_libraries(serrate_regression PRIVATE serrate_test_main serrate_jobs serrate_npy serrate_unary_calls)
foreach(target serrate_test_main serrate_regression serrate_kokkos_tests serrate_unary_calls)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
set_source_files_properties(large_cases.cpp PROPERTIES COMPILE_OPTIONS -O2)
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CROSSCOMPILING AND NOT Kokkos_ENABLE_CUDA)
  # Without wide vectors, filling and checking take as long as the ops.
  set_source_files_properties(large_cases.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
  set_source_files_properties(fused_patterns.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
endif()
serrate_compile_as_one_unit(serrate_kokkos_tests)
serrate_compile_as_one_unit(serrate_regression)

add_subdirectory(pins)

find_package(Threads REQUIRED)
add_executable(serrate_accuracy accuracy.cpp accuracy_main.cpp)
target_link_libraries(serrate_accuracy PRIVATE serrate_unary_calls CLI11::CLI11 Threads::Threads)
set_source_files_properties(accuracy_main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(serrate_at_exit at_exit.cpp)
target_link_libraries(serrate_at_exit PRIVATE serrate)
target_compile_options(serrate_at_exit PRIVATE -O0)

# A program of its own, as the linker would otherwise mix the two forms of the Offsets constructor.
add_executable(serrate_without_ndebug without_ndebug.cpp)
target_link_libraries(serrate_without_ndebug PRIVATE serrate serrate_test_main)
target_compile_options(serrate_without_ndebug PRIVATE -O0 -UNDEBUG)

# So are these, for the linker would mix their inline functions.
function(add_user_flags_test name)
  add_executable(serrate_${name} user_flags.cpp)
  target_link_libraries(serrate_${name} PRIVATE serrate serrate_test_main)
  target_compile_options(serrate_${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND serrate_${name} --threads 1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ${test_environment})
endfunction()
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CROSSCOMPILING AND NOT Kokkos_ENABLE_CUDA)
  add_user_flags_test(unoptimised -O0 -DKOKKOS_ENABLE_DEBUG_BOUNDS_CHECK=)
  add_user_flags_test(native -O3 -march=native)
  add_user_flags_test(fast_math -O3 -ffast-math)
endif()

add_test(NAME without_ndebug COMMAND serrate_without_ndebug --threads 2)
add_test(NAME at_exit COMMAND serrate_at_exit)
add_test(NAME regression COMMAND serrate_regression --gtest_filter=-Large.* --threads 2)
add_test(NAME accuracy COMMAND serrate_accuracy)
add_test(NAME large COMMAND serrate_regression --gtest_filter=Large.*)
set_tests_properties(without_ndebug at_exit regression accuracy large PROPERTIES ENVIRONMENT ${test_environment})
# A compiler beside it might not fit into memory.
set_tests_properties(large PROPERTIES LABELS large RESOURCE_LOCK build_tree)

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/optimized/include/serrate/*.hpp
                                           ${PROJECT_BINARY_DIR}/optimized/include/serrate/*.hpp)
add_library(serrate_headers_alone OBJECT EXCLUDE_FROM_ALL)
foreach(header ${public_headers})
  cmake_path(GET header STEM name)
  file(CONFIGURE OUTPUT alone/${name}.cpp CONTENT "#include <serrate/${name}.hpp>\n")
  target_sources(serrate_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${name}.cpp)
endforeach()
target_link_libraries(serrate_headers_alone PRIVATE serrate)
target_compile_options(serrate_headers_alone PRIVATE -O0)
add_test(NAME headers_compile_alone COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target serrate_headers_alone)

# Nothing builds it, but the linters and editors need its flags.
add_library(serrate_each_pattern OBJECT EXCLUDE_FROM_ALL each_pattern.cpp)
target_link_libraries(serrate_each_pattern PRIVATE serrate)

add_library(serrate_misuse OBJECT EXCLUDE_FROM_ALL misuse/misuse.cpp)
target_link_libraries(serrate_misuse PRIVATE serrate)
add_test(NAME misuse_does_not_compile
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DDEVICE=${Kokkos_ENABLE_CUDA}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/check.cmake)
set_tests_properties(headers_compile_alone misuse_does_not_compile PROPERTIES RESOURCE_LOCK build_tree LABELS build)

add_subdirectory(manual)
if(TARGET serrate_manual)
  set(callers $<TARGET_OBJECTS:serrate_manual>)
endif()

foreach(way installed fetched)
  add_test(NAME consumer.${way}
           COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                   -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} "-DCALLERS=${callers}"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.cmake)
  set_tests_properties(consumer.${way} PROPERTIES LABELS build)
endforeach()

find_package(Python3 REQUIRED)
add_test(NAME tools COMMAND Python3::Interpreter -m unittest discover -s tools/tests -t .
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME example.npy_readers
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py $<TARGET_FILE_DIR:dimuon> ${dimuon_launcher})
set_tests_properties(example.npy_readers PROPERTIES ENVIRONMENT ${test_environment})
