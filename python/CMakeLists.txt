# The compiled part of the Python package. It holds the whole library.

# For Python 3.12 and later, pip's build asks for the stable ABI by naming its component.
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  clframe_report_missing("Python.h, of Python 3.11 or later" python3-dev)
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB module_sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${module_sources})
clframe_strict(_core)
target_link_libraries(_core PRIVATE clframe)
# Only the entry point is exported, so that a wheel's own C++ library never mixes with the system's.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };")
target_link_options(_core PRIVATE
  $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map>)
# The type hints come from the module's own signatures, and from the tables of options.
nanobind_add_stub(_core_hints MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core>
                  PATTERN_FILE ${PROJECT_SOURCE_DIR}/cmake/python_hints.patterns INCLUDE_PRIVATE
                  DEPENDS _core)
add_executable(clframe-python-hints ../cmake/python_hints.cpp)
clframe_strict(clframe-python-hints)
target_link_libraries(clframe-python-hints PRIVATE clframe)
add_custom_command(TARGET clframe-python-hints POST_BUILD COMMAND clframe-python-hints > _options.py)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION clframe)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi ${CMAKE_CURRENT_BINARY_DIR}/_options.py
          DESTINATION clframe)
endif()
