find_package(GTest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(tests ${test_sources})
target_include_directories(tests PRIVATE .)
set_source_files_properties(engine.cpp PROPERTIES
  COMPILE_DEFINITIONS SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(tests PRIVATE -O1)
target_link_libraries(tests PRIVATE flashover_objects GTest::gtest_main)
target_precompile_headers(tests PRIVATE <complex> <functional> <random> <gtest/gtest.h>)

# A backend that is absent skips every test, and so shows as skipped.
foreach(backend opencl simulated_gpu cpu cuda)
  add_test(NAME ${backend} COMMAND tests --gtest_filter=*/${backend} --gtest_brief=1)
  set_tests_properties(${backend} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
endforeach()
add_test(NAME host COMMAND tests --gtest_filter=-*/* --gtest_brief=1)
set_tests_properties(opencl simulated_gpu cpu cuda host PROPERTIES TIMEOUT 7200
  ENVIRONMENT "AF_JIT_KERNEL_CACHE_DIRECTORY=${CMAKE_CURRENT_BINARY_DIR}/kernels")
