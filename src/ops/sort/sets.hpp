// Arrays as sets of real numbers. Each result is a vector of distinct values, ascending. Each waits
// for the device, to learn their number.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// All NaNs count as one value.
Array unique(const Array& x, bool is_sorted = false);

/// Both have one type.
Array set_union(const Array& first, const Array& second);

/// NaN equals nothing, so it is in no intersection.
Array set_intersection(const Array& first, const Array& second, bool are_unique = false);

}  // namespace flashover::ops
