# Compares Flashover with direct calls of the CPU's libraries. own_kernels.cmake has CUDA's.
if(NOT FLASHOVER_DEVELOP)
  return()
endif()

find_library(OPENBLAS NAMES openblas libopenblas.so.0)
find_library(LAPACKE lapacke)
find_library(FFTW fftw3f)
find_library(FFTW_THREADS fftw3f_threads)
if(NOT OPENBLAS OR NOT LAPACKE OR NOT FFTW OR NOT FFTW_THREADS)
  message(STATUS "Left out: the benchmark of libraries, which needs OpenBLAS, LAPACKE and FFTW")
  return()
endif()

add_executable(libraries EXCLUDE_FROM_ALL bench/libraries.cpp)
target_link_libraries(libraries PRIVATE af ${OPENBLAS} ${LAPACKE} ${FFTW_THREADS} ${FFTW})
set_target_properties(libraries PROPERTIES RUNTIME_OUTPUT_DIRECTORY bench)
