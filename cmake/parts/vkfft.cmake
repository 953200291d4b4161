# The plug-in through which OpenCL and oneAPI devices compute large transforms. Without it they use
# generated kernels.
find_path(VKFFT_HEADERS vkFFT.h PATH_SUFFIXES vkFFT)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(NOT VKFFT_HEADERS OR NOT OPENCL_LOADER)
  message(STATUS "Left out: the VkFFT plug-in, which needs vkFFT.h and the OpenCL loader")
  return()
endif()

add_library(flashover_vkfft MODULE src/backends/opencl/fourier_plugin.cpp)
target_compile_definitions(flashover_vkfft PRIVATE FLASHOVER_VKFFT_PLUGIN)
# It only prints kernels, and optimising that takes minutes.
target_compile_options(flashover_vkfft PRIVATE -O0)
target_include_directories(flashover_vkfft PRIVATE src)
target_include_directories(flashover_vkfft SYSTEM PRIVATE ${VKFFT_HEADERS} ${OPENCL_HEADERS})
target_link_libraries(flashover_vkfft PRIVATE Boost::headers ${OPENCL_LOADER})
target_link_options(flashover_vkfft PRIVATE -Wl,--no-undefined)
set_target_properties(flashover_vkfft PROPERTIES
  PREFIX "" OUTPUT_NAME vkfft LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/flashover)
install(TARGETS flashover_vkfft LIBRARY DESTINATION lib/flashover)
if(FLASHOVER_DEVELOP)
  add_dependencies(tests flashover_vkfft)
  add_dependencies(workloads flashover_vkfft)
endif()
