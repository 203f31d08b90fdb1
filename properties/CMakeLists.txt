set(families elementwise.cpp indexing.cpp offsets.cpp padding.cpp patterns.cpp products.cpp reduce.cpp scan.cpp
             selection.cpp sort.cpp grouping.cpp keyed.cpp per_list.cpp plain.cpp statistics.cpp training.cpp complex.cpp)
set(common main.cpp common/faults.cpp common/generators.cpp common/laws.cpp common/memory_laws.cpp common/threads.cpp
           common/report.cpp common/search.cpp common/side_effects.cpp common/suite.cpp common/tally.cpp)
set(drawing common/parts.cpp)

# What the families share needs no Kokkos, so a CUDA build keeps it from nvcc.
add_library(serrate_properties_common OBJECT ${common})
target_link_libraries(serrate_properties_common PUBLIC serrate_records serrate_check_drawing
                                                PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
add_library(serrate_properties_drawing OBJECT ${drawing})
target_link_libraries(serrate_properties_drawing PRIVATE serrate_testing)
target_compile_options(serrate_properties_drawing PRIVATE $<$<CONFIG:Release>:-O2>)
add_library(serrate_properties_families OBJECT ${families})
target_link_libraries(serrate_properties_families PUBLIC serrate_properties_common serrate)
add_library(serrate_properties_formulas OBJECT formulas.cpp formula_values.cpp)
target_link_libraries(serrate_properties_formulas PUBLIC serrate_properties_common serrate)

# The linker keeps the first copy of each template function, so the optimised objects come first.
add_executable(serrate_properties $<TARGET_OBJECTS:serrate_definitions> $<TARGET_OBJECTS:serrate_testing>
                                  $<TARGET_OBJECTS:serrate_check_arrays> $<TARGET_OBJECTS:serrate_check_drawing>
                                  $<TARGET_OBJECTS:serrate_properties_drawing> $<TARGET_OBJECTS:serrate_records>)
target_link_libraries(serrate_properties PRIVATE serrate_properties_common serrate_properties_families
                                                 serrate_properties_formulas)

# A run's time goes into the library, the reference, testing/ and the drawing of numbers. NDEBUG gives the patterns the
# loops of a release build.
foreach(target serrate_properties_common serrate_properties_families)
  target_compile_options(${target} PRIVATE -O0 -fno-fast-math)
  target_compile_definitions(${target} PRIVATE SERRATE_TEAMS_ON_THE_HOST NDEBUG)
  serrate_compile_as_one_unit(${target})
endforeach()
# Formulas are built as users build them: the compiler fuses multiply-adds only when it optimises for a CPU
# that has them.
target_compile_options(serrate_properties_formulas PRIVATE $<$<CONFIG:Release>:-O2> -fno-fast-math -ffp-contract=fast)
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CROSSCOMPILING AND NOT Kokkos_ENABLE_CUDA)
  target_compile_options(serrate_properties_formulas PRIVATE -march=native)
endif()
target_compile_definitions(serrate_properties_formulas PRIVATE SERRATE_TEAMS_ON_THE_HOST NDEBUG)

# What only draws and judges cases has no threads to watch.
foreach(target serrate_definitions serrate_testing serrate_check_arrays serrate_check_drawing serrate_properties_drawing)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Races>:-O1;-fno-sanitize=thread>")
endforeach()
# Under AddressSanitizer, optimising these takes longer than it saves.
foreach(target serrate serrate_properties_formulas)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Sanitize>:-O0>)
endforeach()

add_test(NAME properties COMMAND serrate_properties --threads 3)
set_tests_properties(properties PROPERTIES LABELS properties COST 100 ENVIRONMENT ${test_environment})

find_package(Python3 REQUIRED)
add_test(NAME properties.every_op_has_them
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/completeness_test.py $<TARGET_FILE:serrate_properties>)

# What a failure prints must compile, and pass where the library is right.
add_custom_command(OUTPUT printed_tests.cpp COMMAND serrate_properties --print-tests > printed_tests.cpp
                   DEPENDS serrate_properties)
add_executable(serrate_printed_tests EXCLUDE_FROM_ALL printed_tests.cpp)
target_link_libraries(serrate_printed_tests PRIVATE serrate_test_main serrate)
target_compile_options(serrate_printed_tests PRIVATE -O0)
target_compile_definitions(serrate_printed_tests PRIVATE SERRATE_TEAMS_ON_THE_HOST NDEBUG)
add_test(NAME properties.printed_tests_pass
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DPROGRAM=$<TARGET_FILE:serrate_printed_tests>
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/printed_tests.cmake)
set_tests_properties(properties.printed_tests_pass
                     PROPERTIES RESOURCE_LOCK build_tree LABELS build ENVIRONMENT ${test_environment})
