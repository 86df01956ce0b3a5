# A user's project, which tools/checks/packages builds outside the checkout. It takes clframe from
# the git URL in FETCH_FROM, or else from an installation.

cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
include(CTest)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(clframe GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(clframe)
  get_directory_property(targets DIRECTORY ${clframe_SOURCE_DIR} BUILDSYSTEM_TARGETS)
  get_directory_property(below DIRECTORY ${clframe_SOURCE_DIR} SUBDIRECTORIES)
  if(NOT targets STREQUAL clframe OR below OR CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "clframe leaked into its parent: ${targets} ${below} ${CMAKE_BUILD_TYPE}")
  endif()
else()
  find_package(clframe 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE clframe::clframe)
