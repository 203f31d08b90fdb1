# The compiled parts need no Kokkos, so a CUDA build keeps them from nvcc.
function(serrate_add_check_part name)
  list(TRANSFORM ARGN PREPEND src/)
  add_library(serrate_${name} STATIC ${ARGN})
  target_include_directories(serrate_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/optimized/include>)
  target_compile_features(serrate_${name} PUBLIC cxx_std_20)
  target_compile_options(serrate_${name} PRIVATE $<$<CONFIG:Release>:-O2> -fno-fast-math -ffp-contract=off)
  set_target_properties(serrate_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  serrate_compile_as_one_unit(serrate_${name})
endfunction()

# Arrays, their memory and their comparison. The benchmarks use these too, without RapidCheck.
serrate_add_check_part(check_arrays array.cpp compare.cpp dtype.cpp elements.cpp guarded.cpp hidden_rows.cpp layout.cpp
                       lengths.cpp memory_space.cpp placement.cpp plain_block.cpp random.cpp simpler.cpp values.cpp)
if(NOT SERRATE_BUILD_TESTS)
  return()
endif()

serrate_add_check_part(check_drawing draw.cpp generators.cpp)
foreach(target serrate_check_drawing serrate_check_drawing_by_file)
  target_link_libraries(${target} PUBLIC serrate_check_arrays rapidcheck)
endforeach()

add_library(serrate_check INTERFACE)
add_library(Serrate::check ALIAS serrate_check)
target_link_libraries(serrate_check INTERFACE serrate_check_drawing Kokkos::kokkos)
