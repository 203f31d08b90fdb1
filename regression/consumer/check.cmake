# Builds and runs the project in this folder, with Serrate taken the given WAY.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(work ${BUILD}/consumer-${WAY})
file(REMOVE_RECURSE ${work})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/ DESTINATION ${work}/project)
load_cache(${BUILD} READ_WITH_PREFIX our_ CMAKE_GENERATOR CMAKE_CXX_COMPILER Kokkos_DIR hwy_DIR)

if(WAY STREQUAL installed)
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
  set(options -DCMAKE_PREFIX_PATH=${work}/prefix)
else()
  # A repository of the files as they are now, committed or not.
  file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/ci ${SOURCE}/cmake ${SOURCE}/optimized DESTINATION ${work}/repository)
  set(git git -C ${work}/repository -c user.name=test -c user.email=test -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch main)
  run(${git} add .)
  run(${git} commit --quiet --message snapshot)
  set(options -DSERRATE_GIT_URL=file://${work}/repository -DKokkos_DIR=${our_Kokkos_DIR} -Dhwy_DIR=${our_hwy_DIR}
              -DSERRATE_AVX512=OFF)
endif()

run(${CMAKE_COMMAND} -S ${work}/project -B ${work}/build -G ${our_CMAKE_GENERATOR} ${options}
    -DCMAKE_CXX_COMPILER=${our_CMAKE_CXX_COMPILER} -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER})
run(${CMAKE_COMMAND} --build ${work}/build --parallel 2)
run(${work}/build/consumer)
if(WAY STREQUAL installed)
  run(${work}/build/released)
endif()
