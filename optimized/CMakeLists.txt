include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

configure_file(include/serrate/version.hpp.in include/serrate/version.hpp @ONLY)

# What code needs to see the library's internals without Kokkos.
add_library(serrate_internals INTERFACE)
target_include_directories(serrate_internals INTERFACE include src ${CMAKE_CURRENT_BINARY_DIR}/include)

# A CUDA build of Kokkos sends every target that links it through nvcc, so the host code is a target of its own. The
# sources that need Kokkos are those with portable kernels, and the few that launch or allocate.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE kokkos_sources CONFIGURE_DEPENDS src/portable_*.cpp src/chunks.cpp src/region.cpp src/scratch.cpp)
list(REMOVE_ITEM host_sources ${kokkos_sources})

add_library(serrate_host OBJECT ${host_sources})
target_link_libraries(serrate_host PRIVATE serrate_internals hwy::hwy)
# Packing neighbouring scalars into vectors makes a small call wait on its own stores.
target_compile_options(serrate_host PRIVATE -fno-tree-slp-vectorize)
# Lets the compiler convert lanes that it will then discard.
set_source_files_properties(src/engine/host/cast.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
if(NOT SERRATE_AVX512)
  target_compile_definitions(serrate_host PRIVATE SERRATE_WITHOUT_AVX512)
endif()

add_library(serrate ${kokkos_sources} $<TARGET_OBJECTS:serrate_host>)
add_library(Serrate::serrate ALIAS serrate)
target_include_directories(serrate
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_compile_features(serrate PUBLIC cxx_std_20)
target_link_libraries(serrate PUBLIC Kokkos::kokkos PRIVATE hwy::hwy -pthread ${CMAKE_DL_LIBS})
set_target_properties(serrate PROPERTIES VERSION ${PROJECT_VERSION} INSTALL_RPATH_USE_LINK_PATH ON)

# The host can play a GPU's teams, so that every test run checks their code. Users need only a real GPU's.
if(SERRATE_BUILD_TESTS OR SERRATE_BUILD_BENCHMARKS)
  set_property(SOURCE ${kokkos_sources} src/engine/core/tuning.cpp APPEND PROPERTY COMPILE_DEFINITIONS SERRATE_HOST_PLAYS_TEAMS)
endif()

# Watching the scope of each of the formulas' temporaries makes these take minutes under AddressSanitizer.
set_property(SOURCE src/ops/elementwise/host_arithmetic.cpp src/ops/elementwise/host_unary.cpp
                    src/ops/elementwise/portable_arithmetic.cpp src/ops/elementwise/portable_unary.cpp
                    src/ops/padding/portable_arithmetic.cpp src/ops/reduce/host_extremes.cpp
                    src/ops/reduce/host_statistics.cpp src/ops/reduce/host_sums.cpp
             APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>)

# With no build type, or one of the parent's own, the kernels are compiled as for Release.
set(as_release $<NOT:$<CONFIG:Debug,Release,RelWithDebInfo,MinSizeRel,Sanitize,Races,Coverage>>)
foreach(target serrate serrate_host)
  # Only what the public headers mark is exported. With no macro of its own, a shared build has the same objects.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON DEFINE_SYMBOL "")
  # A symbol that GCC makes unique keeps its library from unloading.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique> $<${as_release}:-O3>)
  target_compile_definitions(${target} PRIVATE $<${as_release}:NDEBUG>)
endforeach()

# Every path gives the same bits only if no compiler fuses or reorders arithmetic, whatever flags the user sets.
foreach(target serrate serrate_host)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-strict-aliasing
                                           -fno-semantic-interposition)
  target_compile_definitions(${target} PRIVATE SERRATE_HAS_EXACT_FLAGS)
endforeach()
# Only nvcc takes -extended-lambda.
if(kokkos_options MATCHES "-extended-lambda")
  # Each of these overrides its part of a user's --use_fast_math.
  file(STRINGS ${PROJECT_SOURCE_DIR}/cmake/exact_nvcc_options.txt exact_options)
  if(serrate_cuda_is_a_language)
    set_source_files_properties(${kokkos_sources} PROPERTIES LANGUAGE CUDA)
    set_target_properties(serrate PROPERTIES CUDA_VISIBILITY_PRESET hidden CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
  else()
    # As one word. Kokkos's nvcc_wrapper knows only the first, and passes on what comes with it.
    list(JOIN exact_options " " exact_options)
  endif()
  target_compile_options(serrate PRIVATE ${exact_options})
  if(SERRATE_LINE_INFO)
    target_compile_options(serrate PUBLIC $<BUILD_INTERFACE:-lineinfo>)
  endif()
elseif(SERRATE_BUILD_TESTS OR SERRATE_BUILD_BENCHMARKS)
  # Most of these is the teams, which only tests run here. At -O3 they take half as long again to compile.
  set_property(SOURCE src/ops/reduce/portable_sums.cpp src/ops/reduce/portable_extremes.cpp
                      src/ops/reduce/portable_statistics.cpp src/ops/scan/portable_scan.cpp
               APPEND PROPERTY COMPILE_OPTIONS "$<$<OR:$<CONFIG:Release>,${as_release}>:-O2;-ftree-vectorize>")
endif()

include(${PROJECT_SOURCE_DIR}/cmake/kokkos_abi.cmake)
serrate_describe_kokkos(built_on_kokkos)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Serrate)
configure_package_config_file(${PROJECT_SOURCE_DIR}/cmake/SerrateConfig.cmake.in SerrateConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(SerrateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS serrate EXPORT SerrateTargets)
install(EXPORT SerrateTargets NAMESPACE Serrate:: DESTINATION ${package_folder})
install(DIRECTORY include/ ${CMAKE_CURRENT_BINARY_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.hpp
        PATTERN *.inc)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SerrateConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SerrateConfigVersion.cmake
              ${PROJECT_SOURCE_DIR}/cmake/kokkos_abi.cmake
        DESTINATION ${package_folder})
