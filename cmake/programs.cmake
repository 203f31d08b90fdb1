# Decides whether the tests, the benchmarks and Serrate::check are built. It runs once Kokkos has been looked for.

# Kokkos's target says how it is compiled wherever it was found, while its variables may be out of scope.
set(kokkos_options "")
if(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
endif()
set(serrate_cuda_is_a_language OFF)
if(kokkos_options MATCHES "COMPILE_LANGUAGE:CUDA")
  set(serrate_cuda_is_a_language ON)
endif()

set(serrate_builds_programs ${PROJECT_IS_TOP_LEVEL})
if(BUILD_SHARED_LIBS OR serrate_cuda_is_a_language)
  set(serrate_builds_programs OFF)
endif()
option(SERRATE_BUILD_TESTS "Build the properties, regression tests and examples" ${serrate_builds_programs})
option(SERRATE_BUILD_BENCHMARKS "Build the benchmarks" ${serrate_builds_programs})
option(SERRATE_BUILD_CHECK "Build and install Serrate::check, which needs RapidCheck" ${SERRATE_BUILD_TESTS})

if(SERRATE_BUILD_TESTS OR SERRATE_BUILD_BENCHMARKS)
  if(BUILD_SHARED_LIBS)
    message(FATAL_ERROR "The tests and benchmarks call internals that a shared Serrate does not export. Turn off either "
                        "BUILD_SHARED_LIBS, or SERRATE_BUILD_TESTS and SERRATE_BUILD_BENCHMARKS.")
  elseif(serrate_cuda_is_a_language)
    message(FATAL_ERROR "The tests and benchmarks need a Kokkos built without COMPILE_AS_CMAKE_LANGUAGE. For the library "
                        "alone, turn off SERRATE_BUILD_TESTS and SERRATE_BUILD_BENCHMARKS.")
  endif()
endif()
