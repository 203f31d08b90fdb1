# Linked privately, so that code which needs no Views stays free of Kokkos and of nvcc.
add_library(serrate_testing_runtime STATIC runtime.cpp)
target_include_directories(serrate_testing_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_testing_runtime PUBLIC serrate_internals serrate_check_arrays PRIVATE serrate)
target_compile_options(serrate_testing_runtime PRIVATE -O1)

add_library(serrate_testing STATIC compare.cpp events.cpp guarded.cpp random.cpp tensors.cpp statistics.cpp tuning.cpp
                                   unary.cpp)
target_link_libraries(serrate_testing PUBLIC serrate_testing_runtime serrate_definitions)
target_compile_options(serrate_testing PRIVATE $<$<CONFIG:Release>:-O2> -fno-fast-math -ffp-contract=off)
serrate_compile_as_one_unit(serrate_testing)

add_library(serrate_jobs STATIC jobs.cpp)
target_link_libraries(serrate_jobs PUBLIC serrate_testing PRIVATE serrate)
