# Builds and runs the project in this folder, with Serrate taken the given WAY: installed as it was built, or fetched
# as a shared library. CALLERS may name objects that call every op.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/exports.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/check_example.cmake)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(work ${BUILD}/consumer-${WAY})
set(build ${work}/build)
file(REMOVE_RECURSE ${work})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/ DESTINATION ${work}/project)
set(settings CMAKE_BUILD_TYPE SERRATE_AVX512 SERRATE_WARNINGS_AS_ERRORS)
load_cache(${BUILD} READ_WITH_PREFIX our_ CMAKE_GENERATOR CMAKE_CXX_COMPILER CMAKE_NM Kokkos_DIR hwy_DIR GTest_DIR
           SERRATE_BUILD_CHECK ${settings})
set(our_tools -G ${our_CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${our_CMAKE_CXX_COMPILER}
              -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER})
set(configure ${CMAKE_COMMAND} -S ${work}/project ${our_tools})

if(WAY STREQUAL installed)
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
  run(${configure} -B ${build} -DCMAKE_PREFIX_PATH=${work}/prefix)
  if(our_SERRATE_BUILD_CHECK)
    example_shrinks_as_the_manual_says(${work}/example ${our_tools} -DCMAKE_PREFIX_PATH=${work}/prefix
                                       -DGTest_DIR=${our_GTest_DIR})
  endif()
else()
  # A repository of the files as they are now, committed or not.
  file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/ci ${SOURCE}/cmake ${SOURCE}/optimized DESTINATION ${work}/repository)
  set(git git -C ${work}/repository -c user.name=test -c user.email=test -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch main)
  run(${git} add .)
  run(${git} commit --quiet --message snapshot)
  list(APPEND configure -DSERRATE_GIT_URL=file://${work}/repository -DKokkos_DIR=${our_Kokkos_DIR}
                        -Dhwy_DIR=${our_hwy_DIR} -DBUILD_SHARED_LIBS=ON)
  run(${configure} -B ${build} -DSERRATE_AVX512=OFF -DCMAKE_BUILD_TYPE=Debug)

  # ccache already has the library's objects, for a build that has our settings and our path to the sources.
  if(LAUNCHER MATCHES ccache)
    set(build ${BUILD}-consumer)
    foreach(setting ${settings})
      list(APPEND configure -D${setting}=${our_${setting}})
    endforeach()
    run(${configure} -B ${build} --fresh -DFETCHCONTENT_SOURCE_DIR_SERRATE=${SOURCE})
  endif()
endif()

run(${CMAKE_COMMAND} --build ${build} --parallel 2)
run(${build}/consumer)
run(${build}/plugin_host ${build}/libplugin.so)
exports_only_entry_points(${build}/libplugin.so)
if(WAY STREQUAL fetched)
  set(library ${build}/_deps/serrate-build/optimized/libserrate.so)
  exports_only_entry_points(${library})
  has_no_unique_symbols(${library})
  if(CALLERS)
    exports_what_is_called(${library} "${CALLERS}")
  endif()
endif()
