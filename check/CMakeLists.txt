include(GNUInstallDirs)

# serrate_add_check_part(NAME SOURCES ... LINKS ...). No source needs Kokkos, so a CUDA build keeps them from nvcc.
function(serrate_add_check_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;LINKS")
  list(TRANSFORM part_SOURCES PREPEND src/)
  add_library(serrate_${name} STATIC ${part_SOURCES})
  target_include_directories(serrate_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/optimized/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(serrate_${name} PUBLIC ${part_LINKS})
  target_compile_features(serrate_${name} PUBLIC cxx_std_20)
  target_compile_options(serrate_${name} PRIVATE $<$<CONFIG:Release>:-O2> -fno-fast-math -ffp-contract=off)
  set_target_properties(serrate_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  serrate_compile_as_one_unit(serrate_${name})
endfunction()

# Arrays, their memory and their comparison. The benchmarks use these too, without RapidCheck.
serrate_add_check_part(check_arrays
  SOURCES array.cpp compare.cpp dtype.cpp elements.cpp guarded.cpp hidden_rows.cpp layout.cpp lengths.cpp
          memory_space.cpp placement.cpp plain_block.cpp random.cpp simpler.cpp values.cpp)
if(NOT SERRATE_BUILD_CHECK AND NOT SERRATE_BUILD_TESTS)
  return()
endif()

serrate_add_check_part(check_drawing SOURCES draw.cpp generators.cpp LINKS serrate_check_arrays rapidcheck)

serrate_add_check_part(check
  SOURCES agrees/agrees.cpp agrees/case.cpp agrees/choices.cpp agrees/crash.cpp agrees/domain.cpp agrees/fitting.cpp
          agrees/judge.cpp agrees/misuse.cpp agrees/report.cpp agrees/run.cpp agrees/sizes.cpp
  LINKS serrate_check_drawing)
target_link_libraries(serrate_check INTERFACE Kokkos::kokkos)
add_library(Serrate::check ALIAS serrate_check)

if(SERRATE_BUILD_CHECK)
  # Optional, so that a build of the target serrate alone can be installed.
  install(TARGETS serrate_check serrate_check_drawing serrate_check_arrays EXPORT SerrateCheckTargets OPTIONAL)
  install(EXPORT SerrateCheckTargets NAMESPACE Serrate:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Serrate)
  install(DIRECTORY include/ TYPE INCLUDE)
endif()
