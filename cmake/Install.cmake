# Everything that is installed finds the rest by relative paths, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clframe)
install(TARGETS clframe EXPORT clframeTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/clframe TYPE INCLUDE)
install(DIRECTORY cl DESTINATION ${CMAKE_INSTALL_DATADIR}/clframe)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(EXPORT clframeTargets NAMESPACE clframe:: DESTINATION ${package_dir})

get_target_property(library_type clframe TYPE)
configure_file(cmake/clframeConfig.cmake.in clframeConfig.cmake @ONLY)
write_basic_package_version_file(clframeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/clframeConfig.cmake
              ${PROJECT_BINARY_DIR}/clframeConfigVersion.cmake
        DESTINATION ${package_dir})

# A static library's own needs stand in Libs, so that pkg-config serves it without --static,
# and a C compiler can link it.
set(pc_libraries "")
if(library_type STREQUAL STATIC_LIBRARY AND APPLE)
  set(pc_libraries " -framework OpenCL -lc++")
elseif(library_type STREQUAL STATIC_LIBRARY)
  set(pc_libraries " -lOpenCL -pthread -ldl -lstdc++ -lm")
endif()
file(RELATIVE_PATH pc_to_headers
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/clframe.pc.in clframe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clframe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
