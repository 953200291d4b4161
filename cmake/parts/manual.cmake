# The test that the manual's code runs and prints what its pages say. Some of that code is Python.
if(NOT FLASHOVER_DEVELOP OR NOT FLASHOVER_PYTHON)
  return()
endif()

add_test(NAME manual
  COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/manual.py ${PROJECT_BINARY_DIR})
set_tests_properties(manual PROPERTIES ENVIRONMENT
  "CXX=${CMAKE_CXX_COMPILER};AF_JIT_KERNEL_CACHE_DIRECTORY=${PROJECT_BINARY_DIR}/tests/kernels")
