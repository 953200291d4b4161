# The five library names, the files that other builds look for, and the archive and .deb.
include(CMakePackageConfigHelpers)
set(package_sources ${PROJECT_SOURCE_DIR}/cmake/package)
set(package_files ${PROJECT_BINARY_DIR}/package)
get_target_property(abi_version af VERSION)

# Hidden visibility alone still exports the standard library's templates.
target_link_options(af PRIVATE LINKER:--version-script=${package_sources}/exports.map)
set_property(TARGET af APPEND PROPERTY LINK_DEPENDS ${package_sources}/exports.map)
target_include_directories(af INTERFACE $<INSTALL_INTERFACE:include>)

# libafcpu and the like are ELF filters. They list libaf's symbols, so that -lafcpu alone links,
# and the loader takes every one of them from libaf.
add_custom_command(OUTPUT ${package_files}/symbols.cpp
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:af>
    -DOUTPUT=${package_files}/symbols.cpp -P ${package_sources}/list_symbols.cmake
  DEPENDS af ${package_sources}/list_symbols.cmake VERBATIM)
add_library(flashover_symbols OBJECT ${package_files}/symbols.cpp)
set_target_properties(flashover_symbols PROPERTIES CXX_VISIBILITY_PRESET default)
target_compile_options(flashover_symbols PRIVATE -fno-sanitize=all)

set(libraries af)
foreach(backend CPU CUDA OPENCL ONEAPI)
  string(TOLOWER af${backend} library)
  add_library(${library} SHARED plugins/backend_name.cpp $<TARGET_OBJECTS:flashover_symbols>)
  target_compile_definitions(${library} PRIVATE
    PREFERRED=AF_BACKEND_${backend} LIBRARY="$<TARGET_SONAME_FILE_NAME:af>")
  target_link_libraries(${library} PUBLIC af PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${library} PRIVATE LINKER:--filter=$<TARGET_SONAME_FILE_NAME:af>)
  set_target_properties(${library} PROPERTIES
    VERSION ${abi_version} SOVERSION 3 INSTALL_RPATH $ORIGIN)
  list(APPEND libraries ${library})
endforeach()
foreach(library IN LISTS libraries)
  add_library(ArrayFire::${library} ALIAS ${library})
endforeach()
add_library(Flashover::Flashover ALIAS af)

# Everything that is installed. Parts that come after this one add plug-ins too.
add_custom_target(flashover_libraries)
function(flashover_gather_libraries)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "SHARED_LIBRARY|MODULE_LIBRARY")
      add_dependencies(flashover_libraries ${target})
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL flashover_gather_libraries)

install(TARGETS ${libraries} EXPORT ArrayFireTargets LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/flashover)

write_basic_package_version_file(${package_files}/ArrayFireConfigVersion.cmake
  VERSION ${abi_version} COMPATIBILITY SameMajorVersion)
write_basic_package_version_file(${package_files}/FlashoverConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT ArrayFireTargets NAMESPACE ArrayFire:: DESTINATION share/ArrayFire/cmake)
foreach(name ArrayFire Flashover)
  install(FILES ${package_sources}/${name}Config.cmake ${package_files}/${name}ConfigVersion.cmake
    DESTINATION share/${name}/cmake)
endforeach()

set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Arrays on CPUs and GPUs, with ArrayFire's interface")
configure_file(${package_sources}/flashover.pc.in ${package_files}/flashover.pc @ONLY)
install(FILES ${package_files}/flashover.pc DESTINATION lib/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME flashover)
  set(CPACK_PACKAGE_CONTACT "The Flashover project")
  set(CPACK_PACKAGE_FILE_NAME flashover-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PROJECT_CONFIG_FILE ${package_sources}/debian.cmake)
  include(CPack)
endif()
