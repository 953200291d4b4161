// The greatest or least value around each element, over the first three axes at most. Element n / 2
// of a window of n lies on it. NaN and places outside the array are ignored.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

enum class Morphology { Dilate, Erode };

/// The cost grows with the logarithm of the window's sides.
Array box_extreme(const Array& x, const Shape& window, Morphology which);

/// Under the positive elements of a mask of up to `rank` axes, which is not flipped. The cost grows
/// with its number of unbroken runs along axis 0. The host reads the mask.
Array masked_extreme(const Array& x, const Array& mask, int rank, Morphology which);

}  // namespace flashover::ops
