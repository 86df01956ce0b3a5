include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clframe)
install(TARGETS clframe EXPORT clframeTargets)
install(DIRECTORY include/clframe TYPE INCLUDE)
install(FILES ${kernel_files} DESTINATION ${CMAKE_INSTALL_DATADIR}/clframe/cl)
install(EXPORT clframeTargets NAMESPACE clframe:: DESTINATION ${package_dir})

configure_file(cmake/clframeConfig.cmake.in clframeConfig.cmake @ONLY)
write_basic_package_version_file(clframeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/clframeConfig.cmake
              ${PROJECT_BINARY_DIR}/clframeConfigVersion.cmake
        DESTINATION ${package_dir})
