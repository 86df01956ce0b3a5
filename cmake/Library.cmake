# The target clframe, with its kernels embedded.

include(${CMAKE_CURRENT_LIST_DIR}/Needs.cmake)

# Parsing these would otherwise take a third of a build.
set(CLFRAME_COMMON_HEADERS <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                           <mutex> <optional> <span> <sstream> <vector>)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS cl/*.cl cl/*.h)
add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${kernel_files}" -DROOT=${PROJECT_SOURCE_DIR}/cl
          -DOUTPUT=embedded_kernels.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  DEPENDS ${kernel_files} cmake/embed_kernels.cmake
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(clframe ${library_sources} embedded_kernels.cpp)
add_library(clframe::clframe ALIAS clframe)
clframe_strict(clframe)
# Releases keep source compatibility, but a new option changes the size of its structure. So the
# shared library's name has the minor version too.
set_target_properties(clframe PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  DEFINE_SYMBOL CLFRAME_BUILDING_DLL
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(clframe PUBLIC cxx_std_20)
target_compile_definitions(clframe PRIVATE CLFRAME_VERSION="${PROJECT_VERSION}")
# Plans must come out the same on every host, with or without a fused multiply-add.
target_compile_options(clframe PRIVATE
  "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-fast-math;-ffp-contract=off>")
target_include_directories(clframe
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src .)
target_include_directories(clframe SYSTEM PRIVATE ${CLFRAME_OPENCL_HPP_DIR} ${CLFRAME_XXHASH_DIR})
target_precompile_headers(clframe PRIVATE src/runtime/opencl.hpp ${CLFRAME_COMMON_HEADERS})
target_link_libraries(clframe PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

if(BUILD_SHARED_LIBS AND UNIX AND NOT APPLE)
  target_link_options(clframe PRIVATE
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
endif()
