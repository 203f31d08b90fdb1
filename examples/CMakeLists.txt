foreach(example adl attention dimuon pad_lists pad_muons particles sum_lists train)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Serrate::serrate serrate_npy)
endforeach()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  target_link_libraries(dimuon PRIVATE MPI::MPI_CXX)
  target_compile_definitions(dimuon PRIVATE DIMUON_MPI)
  set(dimuon_launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 PARENT_SCOPE)
endif()

add_test(NAME example.attention COMMAND attention)
set_tests_properties(example.attention PROPERTIES PASS_REGULAR_EXPRESSION "Pooled 4096 histories")

add_test(NAME example.train COMMAND train)
set_tests_properties(example.train PROPERTIES PASS_REGULAR_EXPRESSION "The loss fell")

add_test(NAME example.particles COMMAND particles)
set_tests_properties(example.particles PROPERTIES PASS_REGULAR_EXPRESSION "13824 particles have .* cancel to 0.000000")
add_test(NAME example.pad_lists COMMAND pad_lists)
set_tests_properties(example.pad_lists PROPERTIES PASS_REGULAR_EXPRESSION "1 2 3\n-1 -1 -1\n4 5 -1\n")
add_test(NAME example.sum_lists COMMAND sum_lists)
set_tests_properties(example.sum_lists PROPERTIES PASS_REGULAR_EXPRESSION "14 0 41\n")

# The consumer test builds check/ as a project of its own. This gives the linters and editors its flags.
add_executable(neighbours_test EXCLUDE_FROM_ALL check/neighbours_test.cpp)
target_link_libraries(neighbours_test PRIVATE Serrate::check GTest::gtest)
