# Linked privately, so that the code above it stays free of Kokkos and of nvcc.
add_library(serrate_runtime STATIC runtime.cpp)
target_include_directories(serrate_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_runtime PUBLIC serrate_internals PRIVATE serrate)

add_library(serrate_harness STATIC call.cpp checks.cpp dense_ops.cpp list_ops.cpp ops.cpp plan_ops.cpp prepared.cpp values.cpp)
target_link_libraries(serrate_harness PUBLIC serrate_reference serrate_runtime)

add_library(serrate_jobs STATIC jobs.cpp)
target_link_libraries(serrate_jobs PUBLIC serrate_harness PRIVATE serrate)
