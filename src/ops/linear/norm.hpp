// Norms. Each is real, keeps an extent of 1 on its axes, and is NaN if an element is.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// The `order`th root of the sum of magnitudes to that power, of a floating array. Infinite orders
/// give the greatest or least magnitude, and 0 counts the elements that are not zero.
Array vector_norm(const Array& x, const Axes& axes, double order);

/// The greatest singular value of each matrix.
Array spectral_norm(const Array& x);

}  // namespace flashover::ops
