find_package(GTest REQUIRED)

set(FLASHOVER_TESTS "*" CACHE STRING "Which files of tests to build, as a pattern without .cpp")
file(GLOB test_sources CONFIGURE_DEPENDS ${FLASHOVER_TESTS}.cpp harness/*.cpp)
add_executable(tests ${test_sources})
target_include_directories(tests PRIVATE .)
target_include_directories(tests SYSTEM PRIVATE ${OPENCL_HEADERS})
set_source_files_properties(engine.cpp PROPERTIES
  COMPILE_DEFINITIONS SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(tests PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
target_link_libraries(tests PRIVATE flashover_objects GTest::gtest_main)
target_precompile_headers(tests PRIVATE <complex> <functional> <random> <gtest/gtest.h>)

# The tests that match `filter`, run UNDER another command if one is given. A LONG group runs only
# with `ctest -C Long`.
function(add_test_group name filter)
  cmake_parse_arguments(PARSE_ARGV 2 group LONG "" UNDER)
  if(group_LONG)
    set(only CONFIGURATIONS Long)
    set(label long)
  endif()
  add_test(NAME ${name} ${only}
    COMMAND ${group_UNDER} $<TARGET_FILE:tests> --gtest_filter=${filter} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 7200 LABELS "${label}"
    ENVIRONMENT "AF_JIT_KERNEL_CACHE_DIRECTORY=${PROJECT_BINARY_DIR}/tests/kernels")
endfunction()

# A backend that is absent skips every test, and so shows as skipped.
# A further argument names tests to leave out.
function(add_backend_test backend)
  add_test_group(${backend} */${backend}-${ARGN})
  set_tests_properties(${backend} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
endfunction()

# A backend that compiles slowly skips the costly tests, but for this longer run.
function(add_every_test backend)
  add_test_group(${backend}_every */${backend} LONG UNDER env FLASHOVER_TEST_EVERY=1)
  set_tests_properties(${backend}_every PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
endfunction()

add_every_test(opencl)
add_every_test(simulated_gpu)
foreach(backend opencl simulated_gpu cpu cuda)
  add_backend_test(${backend})
endforeach()
add_test_group(host -*/*)
set_tests_properties(opencl opencl_every PROPERTIES COST 1000)  # the longest starts first

set(narrow env FLASHOVER_TEST_VECTOR_BYTES=16)
add_test_group(cpu_narrow_sample *.MathsFunctionsKeepTheirBounds/cpu:*.PropertyConvolve2/cpu
  UNDER ${narrow})
add_test_group(cpu_narrow *.Property*/cpu:*.RandomGraphs/cpu:*.LargeOutputs/cpu:*.ScansMatch*/cpu
  LONG UNDER ${narrow})

# A full run of a slow backend would take longer than all the rest, so it must be asked for.
set(FLASHOVER_FULL_BACKENDS cpu cuda CACHE STRING "Backends that get a full run")
set(full env FLASHOVER_TEST_FULL=1)
foreach(backend IN LISTS FLASHOVER_FULL_BACKENDS)
  add_test_group(${backend}_full */${backend} LONG UNDER ${full})
  set_tests_properties(${backend}_full PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")
endforeach()
add_test_group(host_full -*/* LONG UNDER ${full})

# Other machines, emulated. Where an emulator is not installed, its group fails.
function(add_emulated_group name backend samples)
  list(TRANSFORM samples REPLACE ".+" "Backends.\\0/${backend}")
  list(JOIN samples : filter)
  add_test_group(${name} ${filter} LONG UNDER ${ARGN})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_emulated_group(sse_only cpu "RandomKernels;MathsFunctions*;FunctionsOfTwo;Casts;Where*"
    qemu-x86_64 -cpu Nehalem)
endif()

# Oclgrind exits with 0 whatever it finds, and crashes if two threads compile at once.
set(OCLGRIND_DRIVER /usr/lib/oclgrind/liboclgrind-rt-icd.so CACHE FILEPATH "Oclgrind's driver")
set(cooperating PropertyTranspose PropertySumFast PropertySumSlow PropertyPlaceOfMax PropertyCentred
  PropertyMatmul PropertyConvolve2 PropertyAccum PropertyScanSlow PropertyWhere PropertyHistogram
  RandomKernels)
add_emulated_group(oclgrind opencl "${cooperating}" env OCL_ICD_VENDORS=${OCLGRIND_DRIVER}
  OCLGRIND_DATA_RACES=1 OCLGRIND_BUILD_OPTIONS=-cl-opt-disable FLASHOVER_THREADS=1)
set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel: ;OCLGRIND;PASSED  \\] 0 tests")
