# Finds what the chosen parts of the build need, and names all that is missing at once.

set(serrate_missing "")

# serrate_find(DESCRIPTION SOURCES <arguments of find_package>). A macro, so that the package's variables stay.
macro(serrate_find description sources package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    string(APPEND serrate_missing "\n * ${description}: ${sources}. Or set ${package}_ROOT to your own.")
    if(${package}_CONSIDERED_VERSIONS)
      string(APPEND serrate_missing "\n   Found, but of no use: ${${package}_CONSIDERED_VERSIONS}. "
                                    "${${package}_NOT_FOUND_MESSAGE}")
    endif()
  endif()
endmacro()

if(NOT TARGET Kokkos::kokkos)
  serrate_find("Kokkos 4.6 or later" "your cluster's module, `spack install kokkos +openmp` or `brew install kokkos`"
               Kokkos 4.6 GLOBAL)
endif()
if(NOT TARGET hwy::hwy)
  serrate_find("Highway 1.2 or later" "libhwy-dev (apt), highway-devel (dnf) or highway (Spack, Homebrew)"
               hwy 1.2 GLOBAL)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)
if(SERRATE_BUILD_TESTS OR SERRATE_BUILD_BENCHMARKS)
  serrate_find("CLI11 2.1 or later" "libcli11-dev (apt), cli11-devel (dnf) or cli11 (Spack, Homebrew)" CLI11)
  serrate_find("nlohmann-json 3.11 or later" "nlohmann-json3-dev (apt), json-devel (dnf) or nlohmann-json (Spack, Homebrew)"
               nlohmann_json)
  serrate_find("xtensor 0.24 or later" "xtensor-dev (apt), xtensor-devel (dnf) or xtensor (Spack, conda-forge)" xtensor)
endif()
if(SERRATE_BUILD_TESTS)
  serrate_find("GoogleTest 1.12 or later"
               "libgtest-dev and libgmock-dev (apt), gmock-devel (dnf) or googletest (Spack, Homebrew)" GTest)
endif()
if((SERRATE_BUILD_TESTS OR SERRATE_BUILD_CHECK) AND NOT TARGET rapidcheck)
  serrate_find("RapidCheck, of any version" "librapidcheck-dev (apt) or rapidcheck (vcpkg, Conan)" rapidcheck GLOBAL)
endif()

if(serrate_missing)
  message(FATAL_ERROR "Serrate cannot find:${serrate_missing}\nOn Debian 12 or 13, ci/setup installs them. With "
                      "SERRATE_BUILD_TESTS, SERRATE_BUILD_BENCHMARKS and SERRATE_BUILD_CHECK off, Kokkos and Highway "
                      "are enough.")
endif()
