# A user's project. It takes Serrate from SERRATE_GIT_URL if that is set, and else from an installation.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(SERRATE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Serrate GIT_REPOSITORY ${SERRATE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Serrate)
  if(TARGET serrate_definitions OR TARGET serrate_properties OR TARGET serrate_bench)
    message(FATAL_ERROR "Serrate added its tests to a consumer's build")
  endif()
else()
  find_package(Serrate 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE Serrate::serrate)
