add_library(serrate_npy STATIC npy.cpp)
target_include_directories(serrate_npy PUBLIC .)
