file(GLOB loop_sources CONFIGURE_DEPENDS loops/*.cpp)
add_library(serrate_loops STATIC ${loop_sources})
target_link_libraries(serrate_loops PUBLIC serrate_workloads PRIVATE serrate)

if(NOT TARGET hwy::hwy_contrib)
  message(FATAL_ERROR "The benchmarks time VQSort, and this Highway has no hwy_contrib. Build it with HWY_ENABLE_CONTRIB, "
                      "or turn SERRATE_BUILD_BENCHMARKS off.")
endif()
add_library(serrate_baselines STATIC baselines.cpp vqsort.cpp)
target_link_libraries(serrate_baselines PUBLIC serrate_loops PRIVATE hwy::hwy_contrib ${CMAKE_DL_LIBS})

add_library(serrate_workloads STATIC checked.cpp dense_workloads.cpp instance.cpp list_workloads.cpp operands.cpp ops.cpp
                                     placed.cpp typed_workloads.cpp workloads.cpp typed/ops.cpp
                                     survey/calls.cpp survey/cases.cpp survey/variants.cpp)
target_link_libraries(serrate_workloads PUBLIC serrate_records PRIVATE serrate_jobs)
target_compile_options(serrate_workloads PRIVATE -O1)
serrate_compile_as_one_unit(serrate_workloads)

# A user compiles their own loops for their own CPU. The counted copy must be the same on every machine.
foreach(target serrate_typed serrate_typed_counted)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL typed/adl.cpp typed/building.cpp typed/patterns.cpp)
  target_link_libraries(${target} PRIVATE serrate serrate_testing)
endforeach()
if(NOT CMAKE_CROSSCOMPILING AND NOT Kokkos_ENABLE_CUDA)
  set(SERRATE_USER_MARCH -march=native CACHE STRING "The flag with which the benchmarks compile a user's own code")
  target_compile_options(serrate_typed PRIVATE ${SERRATE_USER_MARCH})
  target_compile_options(serrate_loops PRIVATE ${SERRATE_USER_MARCH})
  set_source_files_properties(vqsort.cpp PROPERTIES COMPILE_OPTIONS "${SERRATE_USER_MARCH}")
endif()

add_library(serrate_options STATIC options.cpp)
target_include_directories(serrate_options PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_options PRIVATE serrate_npy CLI11::CLI11)
add_executable(serrate_bench_options check_options.cpp)
target_link_libraries(serrate_bench_options PRIVATE serrate_options)

add_library(serrate_rounds STATIC rounds.cpp)
target_include_directories(serrate_rounds PUBLIC ${PROJECT_SOURCE_DIR})

add_executable(serrate_bench main.cpp serve.cpp table.cpp timing.cpp survey/report.cpp survey/survey.cpp
                             $<TARGET_OBJECTS:serrate_typed>)
target_link_libraries(serrate_bench PRIVATE serrate_workloads serrate_baselines serrate_options serrate_rounds
                                            nlohmann_json::nlohmann_json)
# The heavy headers of options and JSON gain nothing from the optimiser.
set_source_files_properties(main.cpp options.cpp serve.cpp table.cpp survey/report.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(serrate_cub_jobs STATIC cub/arguments.cpp cub/jobs.cpp cub/loops.cpp cub/peers.cpp)
target_link_libraries(serrate_cub_jobs PUBLIC serrate_testing PRIVATE serrate)
serrate_compile_as_one_unit(serrate_cub_jobs)
add_executable(serrate_cub cub/lengths.cpp cub/main.cpp)
target_link_libraries(serrate_cub PRIVATE serrate_cub_jobs serrate_options serrate_rounds CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(cub/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(serrate_attention EXCLUDE_FROM_ALL attention.cpp)
target_link_libraries(serrate_attention PRIVATE serrate serrate_testing serrate_rounds)

if(NOT Kokkos_ENABLE_CUDA)
  add_subdirectory(formulas)
endif()

find_path(CALLGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(CALLGRIND_INCLUDE_DIR)
  add_executable(serrate_count count.cpp $<TARGET_OBJECTS:serrate_typed_counted>)
  target_include_directories(serrate_count SYSTEM PRIVATE ${CALLGRIND_INCLUDE_DIR})
  target_link_libraries(serrate_count PRIVATE serrate_workloads)
  # Not as definitions, whose quotes Kokkos's nvcc_wrapper strips.
  file(CONFIGURE OUTPUT generated/toolchain.hpp CONTENT [[
#define SERRATE_COMPILER "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@"
#define SERRATE_ARCHITECTURE "@CMAKE_SYSTEM_PROCESSOR@"
]])
  target_include_directories(serrate_count PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endif()

if(SERRATE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
