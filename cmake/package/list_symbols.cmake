# Writes OUTPUT, a source file that defines a placeholder for each symbol that LIBRARY exports.
cmake_minimum_required(VERSION 3.25)
execute_process(COMMAND ${NM} --dynamic --defined-only --portability ${LIBRARY}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" lines "${listing}")

# The filters call this one themselves, so it must never bind to a placeholder.
list(FILTER lines EXCLUDE REGEX "^flashover_prefer_backend ")

set(source [[
#include <cstdio>
#include <cstdlib>
extern "C" {
static void unfiltered() {
    std::fputs("flashover: this system's loader ignores ELF filters; link with -laf\n", stderr);
    std::abort();
}
]])
foreach(line IN LISTS lines)
  if(line MATCHES "^([A-Za-z0-9_]+) [TW] ")
    string(APPEND source "[[gnu::alias(\"unfiltered\")]] void ${CMAKE_MATCH_1}();\n")
  elseif(line MATCHES "^([A-Za-z0-9_]+) [BDRVu] [0-9a-f]+ ([0-9a-f]+)")
    # A program that copies a variable takes its size from here.
    string(APPEND source "alignas(16) char ${CMAKE_MATCH_1}[0x${CMAKE_MATCH_2}];\n")
  endif()
endforeach()
file(WRITE ${OUTPUT} "${source}}\n")
