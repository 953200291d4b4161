// The one sort beneath all others: of u32 or u64 words, ascending, along axis 0.
#pragma once

#include "plan/sort_library.hpp"

namespace flashover::ops {

/// By the device's sorter where that suits, and otherwise by merging. The array is not empty.
Array sort_words(const Array& words, plan::Bits bits);

}  // namespace flashover::ops
