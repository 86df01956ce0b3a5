find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(clframe-tests ${test_sources})
clframe_strict(clframe-tests)
target_include_directories(clframe-tests PRIVATE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_link_libraries(clframe-tests PRIVATE clframe Catch2::Catch2 OpenCL::OpenCL Threads::Threads)
# Catch2's macros take minutes to optimise, and gain nothing by it.
set(test_cases ${test_sources})
list(FILTER test_cases INCLUDE REGEX "(_test|main)\\.cpp$")
set_source_files_properties(${test_cases} PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

catch_discover_tests(clframe-tests PROPERTIES
  ENVIRONMENT CLFRAME_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache
  SKIP_REGULAR_EXPRESSION "TEST SKIPPED"
  TIMEOUT 600)
