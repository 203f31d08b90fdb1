# A user's project. It takes Serrate from SERRATE_GIT_URL if that is set, and else from an installation.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(SERRATE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Serrate GIT_REPOSITORY ${SERRATE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Serrate)
  if(TARGET serrate_definitions OR TARGET serrate_properties OR TARGET serrate_bench)
    message(FATAL_ERROR "Serrate added its tests to a consumer's build")
  endif()
else()
  # A request for an earlier version is met too.
  find_package(Serrate 0.1 REQUIRED)
endif()
if(DEFINED rapidcheck_DIR)
  message(FATAL_ERROR "Serrate looked for RapidCheck, though nobody asked for the component check")
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE Serrate::serrate)

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE Serrate::serrate)

# It has Serrate's headers, for the type of the error, and none of its code.
add_executable(plugin_host plugin_host.cpp)
target_include_directories(plugin_host PRIVATE $<TARGET_PROPERTY:Serrate::serrate,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(plugin_host PRIVATE Kokkos::kokkos -pthread ${CMAKE_DL_LIBS})
