# The plug-in through which the oneAPI backend reaches SYCL. Any C++20 compiler builds it.
set(FLASHOVER_ONEAPI_ROOT "" CACHE PATH "The SYCL runtime's folder, as scripts/install-oneapi makes it")
if(DEFINED ENV{FLASHOVER_ONEAPI_ROOT})
  set_property(CACHE FLASHOVER_ONEAPI_ROOT PROPERTY VALUE "$ENV{FLASHOVER_ONEAPI_ROOT}")
endif()

if(FLASHOVER_DEVELOP)
  # OpenCL runs the same kernels for the properties, so here they wait for the longer run.
  add_backend_test(oneapi *.Property*)
  add_every_test(oneapi)
  if(EXISTS "${FLASHOVER_ONEAPI_ROOT}/vendors")
    set_property(TEST oneapi oneapi_every APPEND PROPERTY
      ENVIRONMENT "OCL_ICD_VENDORS=${FLASHOVER_ONEAPI_ROOT}/vendors")
  endif()
endif()

if(NOT FLASHOVER_ONEAPI_ROOT)
  message(STATUS "Left out: the oneAPI backend, which needs FLASHOVER_ONEAPI_ROOT")
  return()
endif()
if(NOT EXISTS "${FLASHOVER_ONEAPI_ROOT}/lib/libsycl.so")
  message(FATAL_ERROR "FLASHOVER_ONEAPI_ROOT is '${FLASHOVER_ONEAPI_ROOT}', which has no lib/libsycl.so")
endif()

add_library(flashover_oneapi MODULE src/backends/oneapi/plugin.cpp)
target_compile_definitions(flashover_oneapi PRIVATE
  FLASHOVER_ONEAPI_PLUGIN SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
target_include_directories(flashover_oneapi PRIVATE src)
target_include_directories(flashover_oneapi SYSTEM PRIVATE "${FLASHOVER_ONEAPI_ROOT}/include")
target_link_libraries(flashover_oneapi PRIVATE "${FLASHOVER_ONEAPI_ROOT}/lib/libsycl.so")
target_link_options(flashover_oneapi PRIVATE -Wl,--no-undefined)
set_target_properties(flashover_oneapi PROPERTIES
  PREFIX "" OUTPUT_NAME oneapi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/flashover
  INSTALL_RPATH "${FLASHOVER_ONEAPI_ROOT}/lib")
add_dependencies(af flashover_oneapi)
install(TARGETS flashover_oneapi LIBRARY DESTINATION lib/flashover)
