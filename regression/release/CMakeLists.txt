find_package(Python3 REQUIRED)
foreach(part commands configuring parents results)
  add_test(NAME release.${part} COMMAND Python3::Interpreter -m unittest regression.release.${part}_test
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(release.${part} PROPERTIES ENVIRONMENT "SERRATE_BUILD=${PROJECT_BINARY_DIR};${test_environment}")
endforeach()
set_tests_properties(release.configuring release.parents PROPERTIES LABELS build)
