find_package(GTest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp harness/*.cpp)
add_executable(tests ${test_sources})
target_include_directories(tests PRIVATE .)
target_include_directories(tests SYSTEM PRIVATE ${OPENCL_HEADERS})
set_source_files_properties(engine.cpp PROPERTIES
  COMPILE_DEFINITIONS SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(tests PRIVATE -O1)
target_link_libraries(tests PRIVATE flashover_objects GTest::gtest_main)
target_precompile_headers(tests PRIVATE <complex> <functional> <random> <gtest/gtest.h>)

function(add_test_group name filter)
  add_test(NAME ${name} COMMAND tests --gtest_filter=${filter} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 7200
    ENVIRONMENT "AF_JIT_KERNEL_CACHE_DIRECTORY=${PROJECT_BINARY_DIR}/tests/kernels")
endfunction()

# A backend that is absent skips every test, and so shows as skipped.
function(add_backend_test backend)
  add_test_group(${backend} */${backend})
  set_tests_properties(${backend} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
endfunction()

foreach(backend opencl simulated_gpu cpu cuda)
  add_backend_test(${backend})
endforeach()
add_test_group(host -*/*)
