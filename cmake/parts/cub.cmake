# The plug-in through which CUDA devices sort long rows. Without it they use generated kernels.
option(FLASHOVER_CUB "Build the plug-in that sorts through CUB, if nvcc is found" ON)
set(FLASHOVER_CUB_ARCHITECTURES "" CACHE STRING
  "Compute capabilities for that plug-in, such as 80;90. By default, this machine's GPUs, or 80")

find_program(NVCC nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
if(NOT FLASHOVER_CUB OR NOT NVCC)
  message(STATUS "Left out: the CUB plug-in, which needs nvcc and FLASHOVER_CUB")
  return()
endif()

set(capabilities ${FLASHOVER_CUB_ARCHITECTURES})
if(NOT capabilities)
  file(REAL_PATH ${NVCC} nvcc_file)
  cmake_path(REPLACE_FILENAME nvcc_file __nvcc_device_query OUTPUT_VARIABLE device_query)
  execute_process(COMMAND ${device_query} OUTPUT_VARIABLE found RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" capabilities "${found}")
  if(failed OR NOT capabilities)
    set(capabilities 80)
  endif()
endif()
# On Hopper, CUB's own kernel for floats fits three groups on a multiprocessor. Ours fits two unless
# the assembler is told.
set(tuning "")
if(capabilities STREQUAL 90)
  set(tuning -Xptxas=--minnctapersm=3)
endif()
# PTX too, which the driver compiles for newer GPUs.
list(TRANSFORM capabilities REPLACE ".+" "-gencode=arch=compute_\\0,code=[sm_\\0,compute_\\0]")

set(cub_source ${PROJECT_SOURCE_DIR}/src/backends/cuda/sort_plugin.cu)
set(cub_plugin ${PROJECT_BINARY_DIR}/flashover/cub.so)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/flashover)
add_custom_command(OUTPUT ${cub_plugin}
  COMMAND ${NVCC} -std=c++17 -O2 -shared -cudart=static ${capabilities} -DNVTX_DISABLE
    --expt-relaxed-constexpr ${tuning}
    -Xcompiler=-fPIC,-fvisibility=hidden -Xlinker=--exclude-libs=ALL -I${PROJECT_SOURCE_DIR}/src
    -MD -MF ${cub_plugin}.d ${cub_source} -o ${cub_plugin}
  DEPENDS ${cub_source} DEPFILE ${cub_plugin}.d VERBATIM)
if(CMAKE_BUILD_TYPE STREQUAL Dev)
  add_custom_target(flashover_cub DEPENDS ${cub_plugin})
else()
  add_custom_target(flashover_cub ALL DEPENDS ${cub_plugin})
  install(FILES ${cub_plugin} DESTINATION lib/flashover)
  add_dependencies(af flashover_cub)
  if(FLASHOVER_DEVELOP)
    add_dependencies(tests flashover_cub)
  endif()
endif()
