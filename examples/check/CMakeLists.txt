# A project of its own. Configure it with -DCMAKE_PREFIX_PATH set to where Serrate is installed.
cmake_minimum_required(VERSION 3.25)
project(Neighbours LANGUAGES CXX)

find_package(Serrate 0.2 REQUIRED COMPONENTS check)
find_package(GTest REQUIRED)

add_executable(neighbours_test neighbours_test.cpp)
target_link_libraries(neighbours_test PRIVATE Serrate::check GTest::gtest)
