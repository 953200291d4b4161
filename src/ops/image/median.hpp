// The median of the window around each pixel.
#pragma once

#include "ops/shape/assemble.hpp"

namespace flashover::ops {

/// Over axes 0 and 1, where element n / 2 of a window of n lies on the pixel. NaN counts as
/// greatest. An even number of values gives the mean of the middle two, and integers truncate it.
Array median_filter(const Array& image, int64_t rows, int64_t columns, Edge edge);

}  // namespace flashover::ops
