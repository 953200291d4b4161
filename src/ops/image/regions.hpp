#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Numbers the connected regions of a b8 image from 1, in the order of their first pixels, and
/// leaves 0 elsewhere. With `diagonal`, corners connect too. Axes past the second are batches.
Array label_regions(const Array& mask, bool diagonal, DType type);

}  // namespace flashover::ops
