// Hands sorts to the device's own sorter.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

/// Words differ only in the bits from `low` up to `high`, or else are already in order.
struct Bits {
    int low = 0;
    int high = 0;
};

/// Whether it takes `rows` lines of this type and length.
bool suits_sort_library(runtime::Device& device, DType type, int64_t length, int64_t rows);

/// Sorts along axis 0, and launches at once.
Array sort_by_library(const Array& words, Bits bits);

}  // namespace flashover::plan
