cmake_minimum_required(VERSION 3.21)
project(clframe VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Video-frame operations on any OpenCL device")

if(PROJECT_IS_TOP_LEVEL)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT CMAKE_BUILD_TYPE AND NOT multi_config)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  option(BUILD_TESTING "Build the tests" ON)
endif()
option(CLFRAME_TOOLS "Build the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(CLFRAME_PEERS "Compare with the other libraries that are installed" ON)

include(GNUInstallDirs)
include(cmake/Warnings.cmake)

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_path(CLFRAME_OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
find_path(CLFRAME_XXHASH_DIR xxhash.h REQUIRED)

file(GLOB kernel_files CONFIGURE_DEPENDS cl/*.cl cl/*.h)
add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${kernel_files}" -DOUTPUT=embedded_kernels.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  DEPENDS ${kernel_files} cmake/embed_kernels.cmake
  VERBATIM)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp)
add_library(clframe ${library_sources} embedded_kernels.cpp)
add_library(clframe::clframe ALIAS clframe)
clframe_strict(clframe)
set_target_properties(clframe PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(clframe PUBLIC cxx_std_20)
target_compile_definitions(clframe PRIVATE CLFRAME_VERSION="${PROJECT_VERSION}")
# Plans must come out the same on every host, with or without a fused multiply-add.
target_compile_options(clframe PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
target_include_directories(clframe
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src .)
target_include_directories(clframe SYSTEM PRIVATE ${CLFRAME_OPENCL_HPP_DIR} ${CLFRAME_XXHASH_DIR})
target_link_libraries(clframe PRIVATE OpenCL::OpenCL Threads::Threads)

include(cmake/Install.cmake)

if(CLFRAME_PEERS AND (CLFRAME_TOOLS OR BUILD_TESTING))
  include(cmake/Peers.cmake)
endif()
if(CLFRAME_TOOLS)
  add_subdirectory(tools)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING AND CLFRAME_TOOLS)
  enable_testing()
  add_subdirectory(tests)
endif()
