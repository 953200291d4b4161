# Optimising instrumented code takes longer than the tests take to run, so the build type Sanitize
# optimises only the files whose loops visit every element.
add_compile_options(-fsanitize=${FLASHOVER_SANITIZE} -fno-sanitize-recover=all -g1)
add_compile_options(-fno-sanitize=enum)  # C callers may pass any number, which the library checks
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${FLASHOVER_SANITIZE})

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")  # for ccache
  if(FLASHOVER_SANITIZE MATCHES address)
    # The plug-ins need a shared runtime, which the loader does not find by itself.
    execute_process(OUTPUT_VARIABLE runtime COMMAND ${CMAKE_CXX_COMPILER}
      -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
    cmake_path(GET runtime PARENT_PATH runtime_folder)
    add_link_options(-shared-libsan LINKER:-rpath,${runtime_folder})
  endif()
endif()

function(optimise_inner_loops)
  set_source_files_properties(
    src/backends/cpu/sorter.cpp src/base/number.cpp src/ir/interpreter.cpp src/ir/meaning.cpp
    tests/harness/values.cpp
    DIRECTORY . tests PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endfunction()
if(FLASHOVER_DEVELOP AND CMAKE_BUILD_TYPE STREQUAL Sanitize)
  cmake_language(DEFER CALL optimise_inner_loops)
endif()

# The thread tests reach none of these subjects. If they come to, the link fails.
function(leave_out_subjects)
  get_target_property(sources flashover_objects SOURCES)
  list(FILTER sources EXCLUDE REGEX "src/(ops|api/c|api/cpp)/(image|vision|graphics|files|features|color)")
  set_target_properties(flashover_objects PROPERTIES SOURCES "${sources}")
endfunction()
if(FLASHOVER_TESTS STREQUAL threads)
  add_compile_options(-ffunction-sections -fdata-sections)
  add_link_options(-Wl,--gc-sections)
  cmake_language(DEFER CALL leave_out_subjects)
endif()
