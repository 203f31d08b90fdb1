foreach(example attention dimuon pad_lists pad_muons)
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

add_test(NAME example.pad_lists COMMAND pad_lists)
set_tests_properties(example.pad_lists PROPERTIES PASS_REGULAR_EXPRESSION "1 2 3\n-1 -1 -1\n4 5 -1\n")
