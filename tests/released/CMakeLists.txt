# Programs and command lines that were written against each release, and are never edited; see
# docs/development.md. They get no warning flags, since a new warning could not be mended.

set(needs_ffmpeg peer::avutil)
set(needs_opencv peer::opencv)

# Each test runs in a directory of its own.
function(add_released_test release topic)
  set(name "released ${release}: ${topic}")
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${release}/${topic})
  file(MAKE_DIRECTORY ${directory})
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${directory})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT CLFRAME_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache
    SKIP_REGULAR_EXPRESSION "TEST SKIPPED"
    TIMEOUT 600)
endfunction()

add_custom_target(released-programs)

foreach(release aa98ca3)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${release})
  add_released_test(${release} unedited
    ${CMAKE_COMMAND} -E chdir ${folder} sha256sum --check --strict SHA256SUMS)
  add_released_test(${release} commands bash ${folder}/commands.sh ${PROJECT_BINARY_DIR}/bin)

  file(GLOB programs CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(source IN LISTS programs)
    get_filename_component(topic ${source} NAME_WE)
    if(needs_${topic} AND NOT TARGET "${needs_${topic}}")
      add_released_test(${release} ${topic}
        ${CMAKE_COMMAND} -E echo "TEST SKIPPED: ${topic} is not installed")
      continue()
    endif()
    set(target released-${release}-${topic})
    add_executable(${target} ${source})
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
    target_link_libraries(${target} PRIVATE
      clframe::clframe OpenCL::OpenCL Threads::Threads ${needs_${topic}})
    add_dependencies(released-programs ${target})
    add_released_test(${release} ${topic} ${target} ${folder})
  endforeach()
endforeach()
