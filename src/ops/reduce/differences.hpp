#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Each element less the one before it, `times` over. Each time shortens the axis by one, until it
/// is empty.
Array differences(const Array& x, int axis, int times);

}  // namespace flashover::ops
