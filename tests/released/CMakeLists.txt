# Programs that follow a release's docs; see docs/development.md. They get no warning flags, since
# a new warning is no reason to edit them.

enable_language(C)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/289acaa)
set(needs_ffmpeg peer::avutil)
set(needs_opencv peer::opencv)

# The general kernels need the fewest programs.
function(add_released_test topic)
  add_test(NAME "released: ${topic}" COMMAND ${ARGN})
  set_tests_properties("released: ${topic}" PROPERTIES
    ENVIRONMENT "CLFRAME_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache;CLFRAME_SHAPE=general"
    SKIP_REGULAR_EXPRESSION "TEST SKIPPED"
    TIMEOUT 600)
endfunction()

add_released_test(commands bash ${folder}/commands.sh ${PROJECT_BINARY_DIR}/bin)

add_custom_target(released-programs)
foreach(source library.cpp ffmpeg.cpp opencv.cpp c.c)
  get_filename_component(topic ${source} NAME_WE)
  if(needs_${topic} AND NOT TARGET "${needs_${topic}}")
    add_released_test(${topic} ${CMAKE_COMMAND} -E echo "TEST SKIPPED: ${topic} is not installed")
    continue()
  endif()
  add_executable(released-${topic} ${folder}/${source})
  target_compile_options(released-${topic} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
  target_link_libraries(released-${topic} PRIVATE clframe::clframe ${needs_${topic}})
  add_dependencies(released-programs released-${topic})
  add_released_test(${topic} released-${topic})
endforeach()
