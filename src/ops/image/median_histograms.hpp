// The median of bytes, at a cost that does not depend on the window.
#pragma once

#include "graph/array.hpp"

#include <array>

namespace flashover::ops {

/// The lower and the upper middle of every window that fits in the u8 `keys`, along axes 0 and 1.
/// It keeps 256 counts for each element of a few columns.
std::array<Array, 2> middles_by_histograms(const Array& keys, const Shape& window);

}  // namespace flashover::ops
