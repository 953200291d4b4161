# Lets find_package(ArrayFire) find Flashover. Every backend's library is always installed.
include("${CMAKE_CURRENT_LIST_DIR}/ArrayFireTargets.cmake")

get_target_property(ArrayFire_INCLUDE_DIRS ArrayFire::af INTERFACE_INCLUDE_DIRECTORIES)
set(ArrayFire_LIBRARIES ArrayFire::af)
foreach(_flashover_name Unified CPU CUDA OpenCL oneAPI)
  string(TOLOWER "af${_flashover_name}" _flashover_library)
  string(REPLACE unified "" _flashover_library ${_flashover_library})
  set(ArrayFire_${_flashover_name}_FOUND TRUE)
  set(ArrayFire_${_flashover_name}_LIBRARIES ArrayFire::${_flashover_library})
endforeach()
unset(_flashover_library)

foreach(_flashover_name IN LISTS ArrayFire_FIND_COMPONENTS)
  if(ArrayFire_FIND_REQUIRED_${_flashover_name} AND NOT ArrayFire_${_flashover_name}_FOUND)
    set(ArrayFire_FOUND FALSE)
    set(ArrayFire_NOT_FOUND_MESSAGE
      "The component ${_flashover_name} is not Unified, CPU, CUDA, OpenCL or oneAPI")
  endif()
endforeach()
