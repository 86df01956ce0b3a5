find_package(Catch2 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

# The tests find the tools and the helpers in their own directory.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(helper-callbacks helpers/callbacks.cpp)
add_executable(helper-devices helpers/devices.cpp)
add_executable(helper-interfaces helpers/interfaces.cpp)
add_executable(helper-statics helpers/statics.cpp helpers/statics_main.cpp)
add_executable(helper-two-devices helpers/two_devices.cpp)
add_library(helper-statics-library SHARED helpers/statics.cpp)
foreach(helper helper-callbacks helper-devices helper-interfaces helper-statics
               helper-statics-library helper-two-devices)
  clframe_strict(${helper})
  target_link_libraries(${helper} PRIVATE clframe)
endforeach()
target_link_libraries(helper-callbacks PRIVATE OpenCL::OpenCL)
add_executable(helper-statics-shared helpers/statics_main.cpp)
target_link_libraries(helper-statics-shared PRIVATE helper-statics-library)

# OpenCL layers that fail calls and that imitate other drivers, and a program for the first.
add_library(fault-layer SHARED faults/layer.cpp faults/layer_entry.cpp)
add_library(imitation-layer MODULE faults/imitation_layer.cpp faults/layer_entry.cpp)
foreach(layer fault-layer imitation-layer)
  set_target_properties(${layer} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(${layer} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_features(${layer} PRIVATE cxx_std_20)
  clframe_strict(${layer})
endforeach()
# It is a layer too, and it stands in for CUDA's driver.
add_library(cuda-imitation MODULE faults/cuda_imitation.cpp faults/layer_entry.cpp)
set_target_properties(cuda-imitation PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/imitation)
target_include_directories(cuda-imitation SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_features(cuda-imitation PRIVATE cxx_std_20)
clframe_strict(cuda-imitation)
add_library(nvidia-imitation MODULE faults/nvidia_imitation.cpp)
set_target_properties(nvidia-imitation PROPERTIES OUTPUT_NAME nvidia-opencl SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/nvidia)
target_include_directories(nvidia-imitation SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_features(nvidia-imitation PRIVATE cxx_std_20)
clframe_strict(nvidia-imitation)
add_executable(helper-faults faults/every_call.cpp)
target_link_libraries(helper-faults PRIVATE clframe-catalogue fault-layer OpenCL::OpenCL)
clframe_strict(helper-faults)

# Some tests reach into the library, which a shared one does not allow.
add_library(clframe-insides INTERFACE)
target_include_directories(clframe-insides INTERFACE
  . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR})
target_link_libraries(clframe-insides INTERFACE OpenCL::OpenCL Threads::Threads)
if(BUILD_SHARED_LIBS)
  target_sources(clframe-insides INTERFACE $<TARGET_OBJECTS:clframe>)
  target_include_directories(clframe-insides INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(clframe-insides INTERFACE cxx_std_20)
else()
  target_link_libraries(clframe-insides INTERFACE clframe)
endif()

add_subdirectory(fuzz)

add_executable(clframe-programs EXCLUDE_FROM_ALL ../tools/checks/programs.cpp)
clframe_strict(clframe-programs)
target_link_libraries(clframe-programs PRIVATE clframe-insides)
add_subdirectory(released)

file(GLOB test_support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER test_support EXCLUDE REGEX "/main\\.cpp$")
add_library(test-support OBJECT ${test_support} ../tools/catalogue/calls.cpp)
target_link_libraries(test-support PUBLIC clframe-insides Catch2::Catch2)
# Catch2 3 may have been built as C++14, without the printers for these types.
target_compile_definitions(test-support PUBLIC
  CATCH_CONFIG_NO_CPP17_STRING_VIEW CATCH_CONFIG_NO_CPP17_BYTE)

file(GLOB test_cases CONFIGURE_DEPENDS */*_test.cpp)
if(TARGET gstclframe)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(GstCheck QUIET IMPORTED_TARGET gstreamer-check-1.0 gstreamer-video-1.0)
endif()
if(TARGET PkgConfig::GstCheck)
  list(FILTER test_cases EXCLUDE REGEX "/gstreamer/missing_test\\.cpp$")
else()
  list(FILTER test_cases EXCLUDE REGEX "/gstreamer/(buffers|caps|pipelines)_test\\.cpp$")
endif()
add_executable(clframe-tests ${test_cases} support/main.cpp)
set(test_libraries JPEG::JPEG PNG::PNG nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:peer::zimg>
  $<TARGET_NAME_IF_EXISTS:peer::avutil> $<TARGET_NAME_IF_EXISTS:peer::opencv>
  $<TARGET_NAME_IF_EXISTS:PkgConfig::GstCheck>)
target_link_libraries(clframe-tests PRIVATE test-support ${test_libraries})
if(TARGET gstclframe)
  add_dependencies(clframe-tests gstclframe)
endif()
# Catch2's macros take minutes to optimise, and gain nothing by it.
target_compile_options(clframe-tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
foreach(target test-support clframe-tests)
  clframe_strict(${target})
  target_precompile_headers(${target} PRIVATE support/catch.hpp ${CLFRAME_COMMON_HEADERS})
endforeach()
set_source_files_properties(interop/opencl_test.cpp PROPERTIES
  COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120)
set_source_files_properties(interop/opencl_test.cpp support/main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON)

# The same tests, around a library that is built with ASan and UBSan. This takes a fraction of the
# time of a whole build with them.
get_target_property(library_sources clframe SOURCES)
list(FILTER library_sources INCLUDE REGEX "/src/")
add_executable(clframe-tests-sanitized EXCLUDE_FROM_ALL ${library_sources}
  ${PROJECT_BINARY_DIR}/embedded_kernels.cpp $<TARGET_OBJECTS:clframe-tests> $<TARGET_OBJECTS:test-support>)
set_source_files_properties(${PROJECT_BINARY_DIR}/embedded_kernels.cpp PROPERTIES GENERATED ON)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set_target_properties(clframe-tests-sanitized PROPERTIES
  INCLUDE_DIRECTORIES $<TARGET_PROPERTY:clframe,INCLUDE_DIRECTORIES>
  COMPILE_DEFINITIONS $<TARGET_PROPERTY:clframe,COMPILE_DEFINITIONS>
  COMPILE_OPTIONS "-O0;-g1;-ffp-contract=off;${sanitizers}"
  LINK_OPTIONS "${sanitizers}"
  EXPORT_COMPILE_COMMANDS OFF)
target_compile_features(clframe-tests-sanitized PRIVATE cxx_std_20)
target_precompile_headers(clframe-tests-sanitized PRIVATE ${CLFRAME_COMMON_HEADERS})
target_link_libraries(clframe-tests-sanitized PRIVATE
  Catch2::Catch2 OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS} ${test_libraries})
add_dependencies(clframe-tests-sanitized clframe-tests)

set(test_properties
  ENVIRONMENT CLFRAME_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache
  SKIP_REGULAR_EXPRESSION "TEST SKIPPED"
  TIMEOUT 600)
catch_discover_tests(clframe-tests TEST_SPEC "~[thorough]~[in-cuda]" PROPERTIES ${test_properties})
catch_discover_tests(clframe-tests TEST_SPEC "[thorough]" PROPERTIES ${test_properties} LABELS thorough)

# Here for the linters; the scripts in tools/checks build them.
add_library(package-consumer OBJECT EXCLUDE_FROM_ALL package/consumer.cpp)
target_link_libraries(package-consumer PRIVATE clframe)
find_path(CLFRAME_COMGR_DIR amd_comgr.h PATH_SUFFIXES amd_comgr)
if(CLFRAME_COMGR_DIR)
  add_library(amd-compile OBJECT EXCLUDE_FROM_ALL ../tools/checks/amd_compile.cpp)
  target_compile_features(amd-compile PRIVATE cxx_std_20)
endif()
