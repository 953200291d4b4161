// What follows from sums over an image's pixels.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Each element is the sum of those at or before it on axes 0 and 1, as `type`.
Array summed_areas(const Array& image, DType type);

/// Sums over axes 0 and 1 of a floating image, listed along axis 0. In each number of `orders`,
/// bit 0 weighs a pixel by its index on axis 0, and bit 1 by its index on axis 1.
Array moments(const Array& image, const Axes& orders);

/// Each value is the number of a bin of the vector `histogram`, or else counts as the nearest. It
/// becomes its share of the cumulative counts past the first bin, from 0 to the last bin's number.
Array equalize(const Array& image, const Array& histogram);

}  // namespace flashover::ops
