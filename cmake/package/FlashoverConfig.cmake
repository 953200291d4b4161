# Gives Flashover::Flashover, and all that find_package(ArrayFire) gives.
include("${CMAKE_CURRENT_LIST_DIR}/../../ArrayFire/cmake/ArrayFireConfig.cmake")

if(NOT TARGET Flashover::Flashover)
  add_library(Flashover::Flashover INTERFACE IMPORTED)
  set_target_properties(Flashover::Flashover PROPERTIES INTERFACE_LINK_LIBRARIES ArrayFire::af)
endif()
