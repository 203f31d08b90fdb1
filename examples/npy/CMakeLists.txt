add_library(serrate_npy STATIC events.cpp lengths.cpp npy.cpp)
target_include_directories(serrate_npy PUBLIC .)
