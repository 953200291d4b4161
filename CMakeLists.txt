cmake_minimum_required(VERSION 3.25)
project(Flashover VERSION 0.1.0 LANGUAGES CXX)

option(FLASHOVER_DEVELOP "Build the tests, examples and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(FLASHOVER_WARNINGS_AS_ERRORS "Stop on compiler warnings" OFF)
set(FLASHOVER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initialisers leave fields at their defaults on purpose. GCC's flow analysis sees
# overruns in the inline storage of small vectors that cannot happen.
add_compile_options(
  -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread;-Wno-stringop-overflow;-Wno-array-bounds>"
  "$<$<BOOL:${FLASHOVER_WARNINGS_AS_ERRORS}>:-Werror>")
if(FLASHOVER_SANITIZE)
  include(cmake/sanitizers.cmake)
endif()

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)

# Compiled once: the shared library exports its public part, and the tests reach the rest.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(flashover_objects OBJECT ${sources})
target_include_directories(flashover_objects PUBLIC include src)
target_include_directories(flashover_objects SYSTEM PRIVATE ${OPENCL_HEADERS})
target_compile_definitions(flashover_objects PRIVATE FLASHOVER_VERSION="${PROJECT_VERSION}")
target_link_libraries(flashover_objects PUBLIC
  Boost::headers fmt::fmt JPEG::JPEG PNG::PNG Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_precompile_headers(flashover_objects PRIVATE cmake/common.hpp)

# Cached kernels are keyed on all the code that turns one into a binary.
file(GLOB printers src/emit/* src/ir/kernel.* src/ir/meaning.* src/backends/cpu/assembler.cpp
  src/backends/cpu/device.cpp src/backends/cuda/toolkit.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${printers})
set(printers_hash "")
foreach(path IN LISTS printers)
  file(SHA1 ${path} own_hash)
  string(SHA1 printers_hash "${printers_hash}${own_hash}")
endforeach()
set_source_files_properties(src/runtime/kernel_cache.cpp PROPERTIES
  COMPILE_DEFINITIONS FLASHOVER_PRINTERS="${printers_hash}")

add_library(af SHARED)
target_link_libraries(af PRIVATE flashover_objects)
target_include_directories(af PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Worker threads outlive any dlclose, so the code that they run must too.
target_link_options(af PRIVATE -Wl,-Bsymbolic-functions -Wl,-z,nodelete -Wl,--no-undefined)
set_target_properties(af PROPERTIES VERSION 3.10.0 SOVERSION 3)

if(FLASHOVER_DEVELOP)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

# Each of these adds a part that has dependencies of its own, or says that it is left out.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
