add_library(serrate_definitions STATIC instances.cpp)
target_include_directories(serrate_definitions PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_definitions PUBLIC xtensor)
target_compile_options(serrate_definitions PRIVATE $<$<CONFIG:Release>:-O2> -fwrapv -fno-fast-math -ffp-contract=off)
