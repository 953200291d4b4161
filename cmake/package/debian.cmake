# CPack reads this for each package. Its own search for dependencies would make every plug-in's
# libraries compulsory, and cannot see those that load on first use.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

function(packages_linked_by library result)
  set(scratch "${CPACK_PACKAGE_DIRECTORY}/package")
  file(WRITE "${scratch}/debian/control" "")
  execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 "${library}" WORKING_DIRECTORY "${scratch}"
    OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" "" found "${found}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
packages_linked_by("${build}/libaf.so" linked)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "${linked}, libllvm16 | libllvm17 | libllvm15 | libllvm18 | libllvm19")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libopenblas0, liblapacke, libfftw3-single3, libfftw3-double3, libtiff6")
if(EXISTS "${build}/flashover/window.so")
  packages_linked_by("${build}/flashover/window.so" linked)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${linked}")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, libclblast1")

# These install the same file names.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS "arrayfire, libarrayfire-dev")
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
