# Finds what the library needs, and names all that is missing in one line.

# Both are lists. CMake does not wrap a message that starts with a space.
function(clframe_report_missing files packages)
  list(JOIN files ", " files)
  list(JOIN packages " " packages)
  message(FATAL_ERROR " clframe needs ${files}. On Debian and Ubuntu: apt install ${packages}")
endfunction()

find_package(Threads REQUIRED)
find_package(OpenCL QUIET)
find_path(CLFRAME_OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIR})
find_path(CLFRAME_XXHASH_DIR xxhash.h)

set(missing_files "")
set(missing_packages "")
macro(clframe_need found file package)
  if(NOT ${found})
    list(APPEND missing_files ${file})
    list(APPEND missing_packages ${package})
  endif()
endmacro()
clframe_need(OpenCL_INCLUDE_DIR CL/cl.h opencl-c-headers)
clframe_need(CLFRAME_OPENCL_HPP_DIR CL/opencl.hpp opencl-clhpp-headers)
clframe_need(CLFRAME_XXHASH_DIR xxhash.h libxxhash-dev)
clframe_need(OpenCL_LIBRARY libOpenCL.so ocl-icd-opencl-dev)
if(missing_files)
  clframe_report_missing("${missing_files}" "${missing_packages}")
endif()
