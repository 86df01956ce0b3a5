# The plug-in, which is built if GStreamer's development files are found.

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GStreamer QUIET IMPORTED_TARGET gstreamer-video-1.0>=1.20)
endif()
if(NOT GStreamer_FOUND)
  message(STATUS "GStreamer: not found, so its plug-in is not built")
  return()
endif()
message(STATUS "GStreamer: found")

file(GLOB plugin_sources CONFIGURE_DEPENDS *.cpp)
add_library(gstclframe MODULE ${plugin_sources})
clframe_strict(gstclframe)
# GLib's macros are full of C's casts.
target_compile_options(gstclframe PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-old-style-cast>)
set_target_properties(gstclframe PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(gstclframe PRIVATE CLFRAME_VERSION="${PROJECT_VERSION}")
target_link_libraries(gstclframe PRIVATE clframe PkgConfig::GStreamer)
# The application may have a clframe of its own, whose symbols must not mix with these.
target_link_options(gstclframe PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

if(CLFRAME_INSTALL)
  set_target_properties(gstclframe PROPERTIES
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/..)
  install(TARGETS gstclframe LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/gstreamer-1.0)
endif()
