# Part of clframe's build, or a project of its own that finds an installed clframe.

cmake_minimum_required(VERSION 3.21)
project(clframe_examples LANGUAGES C CXX)

if(NOT TARGET clframe::clframe)
  find_package(clframe REQUIRED)
  enable_testing()
endif()

function(build_example name source)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE clframe::clframe ${ARGN})
  if(COMMAND clframe_strict)
    clframe_strict(example-${name})
  endif()
endfunction()

# `expected` is what the example prints when it is run with the remaining arguments.
function(add_example name source expected)
  build_example(${name} ${source})
  add_test(NAME "examples: ${name}" COMMAND example-${name} ${ARGN})
  set_tests_properties("examples: ${name}" PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_example(resize-nv12 resize_nv12.cpp "nv12 3840x2160 to nv12 1280x720 on .*luma 63, chroma 102 240")
add_example(masked-transform masked_transform.cpp "\n +50 +50 +50 +150 +150 +150 +150 +150 +50"
            ${PROJECT_SOURCE_DIR}/disc.cl)
add_example(thumbnail thumbnail.c "red 255 in the middle and 0 above")
set_target_properties(example-thumbnail PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_example(cameras cameras.cpp "a face at 960,270, with red 25[45].*at 640,180, .*at 320,120, with red 25[45]")

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(ffmpeg IMPORTED_TARGET libavformat libavcodec libavutil)
endif()
if(ffmpeg_FOUND)
  add_example(mp4-to-tensors mp4_to_tensors.cpp "^8 frames[^\n]* red 0.99.*\n2 frames[^\n]* red 0.99"
              ${PROJECT_SOURCE_DIR}/red.mp4)
  target_link_libraries(example-mp4-to-tensors PRIVATE PkgConfig::ffmpeg)
  build_example(transcoder transcoder.cpp PkgConfig::ffmpeg)
  add_test(NAME "examples: transcoder"
           COMMAND ${PROJECT_SOURCE_DIR}/check_transcoder $<TARGET_FILE:example-transcoder>)
else()
  foreach(name mp4-to-tensors transcoder)
    add_test(NAME "examples: ${name}" COMMAND ${CMAKE_COMMAND} -E echo "FFmpeg is not installed")
  endforeach()
endif()
set_tests_properties("examples: mp4-to-tensors" "examples: transcoder" PROPERTIES
  SKIP_REGULAR_EXPRESSION "not installed")

# The README's first C++ block.
set(readme ${PROJECT_SOURCE_DIR}/../README.md)
if(EXISTS ${readme})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
  file(READ ${readme} text)
  string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
  set(program "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT readme.cpp CONTENT "@program@" @ONLY)
  add_example(readme ${PROJECT_BINARY_DIR}/readme.cpp "nv12 1280x720 on ")
endif()
