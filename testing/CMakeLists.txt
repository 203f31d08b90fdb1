# Linked privately, so that code which needs no Views stays free of Kokkos and of nvcc.
add_library(serrate_testing_runtime STATIC runtime.cpp)
target_include_directories(serrate_testing_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_testing_runtime PUBLIC serrate_internals serrate_check_arrays PRIVATE serrate)
target_compile_options(serrate_testing_runtime PRIVATE -O1)

add_library(serrate_testing STATIC arguments.cpp call.cpp compare.cpp events.cpp guarded.cpp launches.cpp random.cpp recipe.cpp
                                   record.cpp source.cpp statistics.cpp tensors.cpp tuning.cpp unary.cpp)
target_link_libraries(serrate_testing PUBLIC serrate_testing_runtime serrate_definitions)
target_compile_options(serrate_testing PRIVATE $<$<CONFIG:Release>:-O2> -fno-fast-math -ffp-contract=off)
serrate_compile_as_one_unit(serrate_testing)

# The benchmarks time the public templates that these instantiate.
file(GLOB record_sources CONFIGURE_DEPENDS ops/*.cpp)
add_library(serrate_records STATIC ${record_sources})
target_link_libraries(serrate_records PUBLIC serrate_testing PRIVATE serrate)
target_compile_options(serrate_records PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0> -fno-fast-math)
serrate_compile_as_one_unit(serrate_records)

add_library(serrate_jobs STATIC jobs.cpp)
target_link_libraries(serrate_jobs PUBLIC serrate_testing PRIVATE serrate)
