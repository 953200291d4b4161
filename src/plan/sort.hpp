// The one sort beneath all others: of u32 or u64 words, ascending, along axis 0.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

/// Bits from `high` up are zero, and those below `low` already ascend.
struct Bits {
    int low = 0;
    int high = 0;
};

/// Whether the device's own sorter takes this array. If so, its type may also be f32.
bool suits_sorter(const Array& words);

/// Launches at once: the device's sorter where that suits, and otherwise a merge sort. The array
/// is not empty.
Array sort_words(const Array& words, Bits bits);

}  // namespace flashover::plan
