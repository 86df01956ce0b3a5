# With the preset `fuzz` these are libFuzzer programs. Otherwise they are built only on request, and
# are here for the linters.

option(CLFRAME_FUZZ "Build the fuzzers; needs Clang" OFF)
add_custom_target(fuzzers)
foreach(parser cache_entry cube pnm selector y4m)
  if(CLFRAME_FUZZ)
    add_executable(fuzz-${parser} ${parser}.cpp)
    target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${parser} OBJECT EXCLUDE_FROM_ALL ${parser}.cpp)
  endif()
  clframe_strict(fuzz-${parser})
  target_link_libraries(fuzz-${parser} PRIVATE clframe-insides clframe-media)
  add_dependencies(fuzzers fuzz-${parser})
endforeach()
