find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

function(clframe_tool target name)
  add_executable(${target} ${ARGN})
  clframe_strict(${target})
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH $ORIGIN/${to_libraries})
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE
    clframe CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads)
  install(TARGETS ${target})
endfunction()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
clframe_tool(clframe-cli clframe ${cli_sources})

clframe_tool(clframe-bench clframe-bench
  bench/cases.cpp bench/main.cpp bench/measure.cpp bench/peers.cpp bench/runner.cpp)
target_link_libraries(clframe-bench PRIVATE OpenCL::OpenCL)
foreach(peer opencv swscale zimg)
  if(TARGET peer::${peer})
    target_sources(clframe-bench PRIVATE bench/peer_${peer}.cpp)
    target_link_libraries(clframe-bench PRIVATE peer::${peer})
  endif()
endforeach()

add_executable(clframe-test-card EXCLUDE_FROM_ALL test_card/main.cpp)
clframe_strict(clframe-test-card)
target_compile_features(clframe-test-card PRIVATE cxx_std_20)
set_target_properties(clframe-test-card PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
