# What the families share needs no Kokkos, so a CUDA build keeps it from nvcc.
add_library(serrate_property_steps STATIC common/call.cpp common/parts.cpp common/side_effects.cpp)
target_link_libraries(serrate_property_steps PUBLIC serrate_testing rapidcheck)
target_compile_options(serrate_property_steps PRIVATE $<$<CONFIG:Release>:-O1>)
