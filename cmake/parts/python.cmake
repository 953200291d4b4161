# The Python package. It is laid out in the folder of plug-ins, so that it finds them and so that
# PYTHONPATH can name the build folder.
option(FLASHOVER_PYTHON "Build the Python package, for a Python_EXECUTABLE that has nanobind" OFF)
if(NOT FLASHOVER_PYTHON)
  message(STATUS "Left out: the Python package, which needs FLASHOVER_PYTHON")
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(python_package ${PROJECT_BINARY_DIR}/flashover)
file(GLOB binding_sources CONFIGURE_DEPENDS python/bindings/*.cpp)
nanobind_add_module(flashover_python NOMINSIZE NB_SUPPRESS_WARNINGS ${binding_sources})
target_link_libraries(flashover_python PRIVATE flashover_objects)
target_compile_definitions(flashover_python PRIVATE FLASHOVER_VERSION="${PROJECT_VERSION}")
# Exporting nothing else keeps it apart from any libaf in the same process.
file(CONFIGURE OUTPUT python.map CONTENT "{ global: PyInit__core; local: *; };\n")
target_link_options(flashover_python PRIVATE
  LINKER:--version-script=${PROJECT_BINARY_DIR}/python.map)
set_target_properties(flashover_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${python_package})

file(GLOB python_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/flashover
  python/flashover/*.py python/flashover/*.pyi)
file(MAKE_DIRECTORY ${python_package})
foreach(name IN LISTS python_sources)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/flashover/${name} ${python_package}/${name} SYMBOLIC)
endforeach()

if(TARGET flashover_cub AND NOT CMAKE_BUILD_TYPE STREQUAL Dev)
  add_dependencies(flashover_python flashover_cub)
endif()
if(SKBUILD)
  # A wheel has no use for the C and C++ interfaces, which are a fifth of the build.
  get_target_property(wheel_sources flashover_objects SOURCES)
  list(FILTER wheel_sources EXCLUDE REGEX "/src/api/(c|cpp)/[^/]*$")
  set_property(TARGET flashover_objects PROPERTY SOURCES ${wheel_sources})
  install(TARGETS flashover_python LIBRARY DESTINATION flashover COMPONENT python)
  if(TARGET flashover_oneapi)
    add_dependencies(flashover_python flashover_oneapi)
    install(TARGETS flashover_oneapi LIBRARY DESTINATION flashover COMPONENT python)
  endif()
  install(FILES ${python_package}/cub.so DESTINATION flashover COMPONENT python OPTIONAL)
elseif(FLASHOVER_DEVELOP)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR})
endif()
