add_library(serrate_baselines STATIC baselines.cpp)
target_link_libraries(serrate_baselines PUBLIC serrate_harness PRIVATE serrate)

add_library(serrate_workloads STATIC workloads.cpp instance.cpp)
target_link_libraries(serrate_workloads PUBLIC serrate_harness)

add_executable(serrate_bench main.cpp serve.cpp table.cpp timing.cpp)
target_link_libraries(serrate_bench PRIVATE serrate_workloads serrate_baselines serrate_npy benchmark::benchmark
                                            CLI11::CLI11 nlohmann_json::nlohmann_json)
# The heavy headers of options and JSON gain nothing from the optimiser.
set_source_files_properties(main.cpp serve.cpp table.cpp PROPERTIES COMPILE_OPTIONS -O0)
