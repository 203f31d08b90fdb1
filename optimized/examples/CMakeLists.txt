foreach(example pad_lists pad_muons)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Serrate::serrate serrate_npy)
endforeach()

add_test(NAME example.pad_lists COMMAND pad_lists)
set_tests_properties(example.pad_lists PROPERTIES PASS_REGULAR_EXPRESSION "1 2 3\n-1 -1 -1\n4 5 -1\n")
