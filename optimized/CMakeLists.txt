include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

configure_file(include/serrate/version.hpp.in include/serrate/version.hpp @ONLY)

# What code needs to see the library's internals without Kokkos.
add_library(serrate_internals INTERFACE)
target_include_directories(serrate_internals INTERFACE include src ${CMAKE_CURRENT_BINARY_DIR}/include)

# A CUDA build of Kokkos sends every target that links it through nvcc, so the host code is a target of its own.
add_library(serrate_host OBJECT
  src/core/check.cpp
  src/core/overlap.cpp
  src/core/scalar.cpp
  src/core/tuning.cpp
  src/elementwise/entry.cpp
  src/elementwise/host_arithmetic.cpp
  src/elementwise/host_cast.cpp
  src/elementwise/host_map.cpp
  src/elementwise/host_unary.cpp
  src/host/copy_block.cpp
  src/host/converter.cpp
  src/indexing/entry.cpp
  src/indexing/host_gather.cpp
  src/indexing/host_scatter.cpp
  src/indexing/scatter_entry.cpp
  src/jagged/entry.cpp
  src/jagged/host_column.cpp
  src/jagged/host_jagged.cpp
  src/jagged/host_levels.cpp
  src/jagged/movers.cpp
  src/lists/arguments.cpp
  src/lists/host_walk.cpp
  src/portable/grid.cpp
  src/products/entry.cpp
  src/products/host_bmm.cpp
  src/products/host_dot.cpp
  src/reduce/entry.cpp
  src/reduce/host_reduce.cpp
  src/restructure/host_filter.cpp
  src/restructure/host_numbers.cpp
  src/restructure/host_runs.cpp
  src/restructure/moves.cpp
  src/restructure/plans.cpp
  src/scan/entry.cpp
  src/scan/host_scan.cpp
  src/sort/entry.cpp
  src/sort/host_sort.cpp)
target_link_libraries(serrate_host PRIVATE serrate_internals hwy::hwy)
# Packing neighbouring scalars into vectors makes a small call wait on its own stores.
target_compile_options(serrate_host PRIVATE -fno-tree-slp-vectorize)
# Lets the compiler convert lanes that it will then discard.
set_source_files_properties(src/elementwise/host_cast.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
if(NOT SERRATE_AVX512)
  target_compile_definitions(serrate_host PRIVATE SERRATE_WITHOUT_AVX512)
endif()

add_library(serrate
  src/core/chunks.cpp
  src/core/scratch.cpp
  src/elementwise/portable_arithmetic.cpp
  src/elementwise/portable_cast.cpp
  src/elementwise/portable_unary.cpp
  src/indexing/portable_gather.cpp
  src/indexing/portable_scatter.cpp
  src/jagged/offsets.cpp
  src/jagged/portable_arithmetic.cpp
  src/jagged/portable_conversion.cpp
  src/products/portable_products.cpp
  src/reduce/portable_reduce.cpp
  src/restructure/portable_runs.cpp
  src/restructure/portable_steps.cpp
  src/scan/portable_scan.cpp
  src/sort/portable_sort.cpp
  $<TARGET_OBJECTS:serrate_host>)
add_library(Serrate::serrate ALIAS serrate)
target_include_directories(serrate
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_compile_features(serrate PUBLIC cxx_std_20)
target_link_libraries(serrate PUBLIC Kokkos::kokkos PRIVATE hwy::hwy)
set_target_properties(serrate PROPERTIES VERSION ${PROJECT_VERSION} INSTALL_RPATH_USE_LINK_PATH ON)

# Watching the scope of each of the formulas' temporaries makes these take minutes under AddressSanitizer.
set_property(SOURCE src/elementwise/host_arithmetic.cpp src/elementwise/host_unary.cpp
                    src/elementwise/portable_arithmetic.cpp src/elementwise/portable_unary.cpp
                    src/jagged/portable_arithmetic.cpp
             APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>)

# Every path gives the same bits only if no compiler fuses or reorders arithmetic, whatever flags the user sets.
foreach(target serrate serrate_host)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-strict-aliasing
                                           -fno-semantic-interposition)
endforeach()
if(Kokkos_ENABLE_CUDA AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(serrate PRIVATE --fmad=false)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Serrate)
configure_package_config_file(${PROJECT_SOURCE_DIR}/cmake/SerrateConfig.cmake.in SerrateConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(SerrateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS serrate EXPORT SerrateTargets)
install(EXPORT SerrateTargets NAMESPACE Serrate:: DESTINATION ${package_folder})
install(DIRECTORY include/ ${CMAKE_CURRENT_BINARY_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SerrateConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SerrateConfigVersion.cmake
        DESTINATION ${package_folder})
