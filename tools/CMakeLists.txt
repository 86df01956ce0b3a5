find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

function(clframe_tool_settings target)
  clframe_strict(${target})
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE
    clframe CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads)
endfunction()

function(clframe_tool target name)
  add_executable(${target} ${ARGN})
  clframe_tool_settings(${target})
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN/${to_libraries})
  install(TARGETS ${target})
endfunction()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "main\\.cpp$")
add_library(clframe-cli-parts STATIC ${cli_sources})
clframe_tool_settings(clframe-cli-parts)
target_link_libraries(clframe-cli-parts PRIVATE JPEG::JPEG PNG::PNG)
clframe_tool(clframe-cli clframe cli/main.cpp)
target_link_libraries(clframe-cli PRIVATE clframe-cli-parts)

file(GLOB info_sources CONFIGURE_DEPENDS info/*.cpp)
clframe_tool(clframe-info clframe-info ${info_sources})

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
list(FILTER bench_sources EXCLUDE REGEX "peer_[a-z]+\\.cpp$")
clframe_tool(clframe-bench clframe-bench ${bench_sources})
target_link_libraries(clframe-bench PRIVATE OpenCL::OpenCL)
foreach(peer libyuv npp opencv swscale zimg)
  if(TARGET peer::${peer})
    target_sources(clframe-bench PRIVATE bench/peer_${peer}.cpp)
    target_link_libraries(clframe-bench PRIVATE peer::${peer})
  endif()
endforeach()

# For tools/dev demo.
add_executable(clframe-test-card EXCLUDE_FROM_ALL demo/test_card.cpp)
add_executable(clframe-contact-sheet EXCLUDE_FROM_ALL demo/contact_sheet.cpp)
clframe_tool_settings(clframe-test-card)
clframe_tool_settings(clframe-contact-sheet)
target_link_libraries(clframe-contact-sheet PRIVATE clframe-cli-parts)
