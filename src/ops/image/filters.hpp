// Filters on images whose axes are rows, columns, channels and then batches.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// The derivatives along axes 0 and 1, with a mirrored border.
std::pair<Array, Array> sobel(const Array& image);

/// Central differences along axes 0 and 1, one-sided at the edges. The type is floating.
std::pair<Array, Array> gradient(const Array& image);

/// f32 weights that add up to 1. A sigma that is not positive is a quarter of the length.
Array gaussian_kernel(runtime::Device& device, int rows, int columns, double row_sigma,
                      double column_sigma);

}  // namespace flashover::ops
