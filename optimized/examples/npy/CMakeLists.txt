add_library(serrate_npy STATIC npy.cpp)
target_include_directories(serrate_npy PUBLIC .)
target_link_libraries(serrate_npy PRIVATE xtensor)
