// What the sorting plug-in exports. It is a library of its own, because it needs nvcc to build and
// brings the CUDA runtime with it.
#pragma once

#include "runtime/sorter.hpp"

#include <cstddef>

extern "C" {

/// Whether the plug-in has code for the current device.
[[gnu::visibility("default")]] bool flashover_can_sort();

/// Sorts one row. If `scratch` is null, it only sets `scratch_bytes`. Returns null, or an error.
[[gnu::visibility("default")]] const char* flashover_sort_row(
    const flashover::runtime::Sorting* sorting, const void* from, void* to, void* scratch,
    size_t* scratch_bytes, void* stream);
}
