# af::Window's plug-in. Only it links Cairo and SDL2, so a program that opens no window needs neither.
option(FLASHOVER_WINDOW "Build the plug-in behind af::Window, if Cairo and SDL2 are found" ON)
find_package(PkgConfig QUIET)
if(FLASHOVER_WINDOW AND PKG_CONFIG_FOUND)
  pkg_check_modules(FLASHOVER_DRAWING QUIET IMPORTED_TARGET cairo sdl2>=2.0.22)
endif()
if(NOT TARGET PkgConfig::FLASHOVER_DRAWING)
  message(NOTICE "af::Window is left out: it needs FLASHOVER_WINDOW, pkg-config, Cairo and SDL2")
  return()
endif()

file(GLOB window_sources CONFIGURE_DEPENDS plugins/window/*.cpp)
add_library(flashover_window MODULE ${window_sources})
target_include_directories(flashover_window PRIVATE src)
target_link_libraries(flashover_window PRIVATE PkgConfig::FLASHOVER_DRAWING fmt::fmt)
target_link_options(flashover_window PRIVATE -Wl,--no-undefined)
set_target_properties(flashover_window PROPERTIES
  PREFIX "" OUTPUT_NAME window LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/flashover)
install(TARGETS flashover_window LIBRARY DESTINATION lib/flashover)

if(FLASHOVER_DEVELOP)
  set_source_files_properties(tests/graphics.cpp TARGET_DIRECTORY tests
    PROPERTIES COMPILE_DEFINITIONS FLASHOVER_WINDOW)
  add_dependencies(tests flashover_window)
endif()
