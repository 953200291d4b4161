# Programs that use a GPU toolkit themselves. The examples are also tests, which skip without a
# device.
if(NOT FLASHOVER_DEVELOP)
  return()
endif()

function(test_example name)
  add_test(NAME ${name} COMMAND ${PROJECT_BINARY_DIR}/examples/${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(OPENCL_LOADER)
  add_executable(opencl_kernel examples/opencl/own_kernel.cpp)
  target_include_directories(opencl_kernel SYSTEM PRIVATE ${OPENCL_HEADERS})
  target_link_libraries(opencl_kernel PRIVATE af ${OPENCL_LOADER})
  set_target_properties(opencl_kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  test_example(opencl_kernel)
else()
  message(STATUS "Left out: the OpenCL example, which needs the OpenCL loader")
endif()

find_program(NVCC nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
if(NOT NVCC)
  message(STATUS "Left out: the CUDA example and the benchmarks that call CUDA, which need nvcc")
  return()
endif()

# Calling nvcc directly spares every configuration the seconds that enabling CUDA takes.
function(add_cuda_program name source folder)
  set(program ${PROJECT_BINARY_DIR}/${folder}/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND ${NVCC} -std=c++17 -O2 ${ARGN} -I${PROJECT_SOURCE_DIR}/include -MD -MF ${program}.d
      ${PROJECT_SOURCE_DIR}/${source} -o ${program}
      -L$<TARGET_FILE_DIR:af> -laf -Xlinker=-rpath,$<TARGET_FILE_DIR:af>
    DEPENDS ${source} af DEPFILE ${program}.d VERBATIM)
  add_custom_target(${name} DEPENDS ${program})
endfunction()

add_cuda_program(copies bench/copies.cpp bench)
add_cuda_program(cuda_libraries bench/libraries.cu bench -arch=native -lcublas -lcufft -lcusolver)
add_cuda_program(cuda_kernel examples/cuda/own_kernel.cu examples -arch=native)
if(NOT FLASHOVER_SANITIZE)
  set_target_properties(cuda_kernel PROPERTIES EXCLUDE_FROM_ALL FALSE)
  test_example(cuda_kernel)
endif()
