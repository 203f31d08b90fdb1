add_library(serrate_reference STATIC array.cpp elementwise.cpp folds.cpp indexing.cpp jagged.cpp restructure.cpp)
target_include_directories(serrate_reference PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_reference PRIVATE xtensor)
target_compile_options(serrate_reference PRIVATE $<$<CONFIG:Release>:-O2> -fno-fast-math -ffp-contract=off)

add_library(serrate_definitions STATIC instances.cpp)
target_include_directories(serrate_definitions PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(serrate_definitions PUBLIC xtensor)
target_compile_options(serrate_definitions PRIVATE $<$<CONFIG:Release>:-O2> -fwrapv -fno-fast-math -ffp-contract=off)
